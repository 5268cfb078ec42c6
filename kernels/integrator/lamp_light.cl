// Next-event estimation for glowing objects.
#pragma once
#include "integrator/path_state.cl"
#include "sampling/mis.cl"

INLINE void add_lamp_light(const Scene* scene, Path* path, const Vertex* vertex) {
    const Shapes* shapes = &scene->shapes;
    const Surface* surface = &vertex->surface;
    const Vec2 u = pair_for(path, DIMENSION_LAMP_POINT);
    const UInt stratified = bits_as_uint(to_int(pair_for(path, DIMENSION_LAMP).x * 0x1p24f));
    Mask lit = bsdf_is_rough(&vertex->bsdf);
    const LampTarget target =
        pick_lamp(scene->lamps, shapes, stratified << 8 | bits_for(path, DIMENSION_LAMP) >> 24, u, lit);

    // The origin is settled before the direction, or a ray that is raised off a mesh could miss a tiny lamp.
    const Vec3 roughly = normalized(subtract(target.point, surface->position));
    const Mask behind = dot3(roughly, surface->normal) < 0.0f;
    Ray ray = leave_surface(surface, roughly, behind, roll_dice(path, DIMENSION_SHADOW_DICE));
    ray.direction = lamp_direction(shapes, target, ray.origin, u);
    const Vec3 towards = to_frame(vertex->frame, ray.direction);
    const Mask crosses = towards.z < 0.0f;
    ray.origin = choose(crosses == behind, ray.origin, leave_surface(surface, ray.direction, crosses, 0).origin);

    const Response response = bsdf_evaluate(&vertex->bsdf, towards);
    lit &= response.density > 0.0f;
    if (!any_lane(lit)) return;
    const Hit hit = nearest_hit(shapes, ray, lit);
    const Float density = lamp_density(scene->lamps, shapes, ray, hit, target.face_normal);
    lit &= (hit.shape == target.shape) & (hit.triangle == target.triangle) & (density > 0.0f);
    const Float weight = (1.0f - material_share(response.density, density)) / density;
    add_light(path, lit, multiply(response.value, scale(emission_at(scene, hit, lit), weight)));
}
