// Next-event estimation: asks a light for a direction, and looks whether the surface sees it.
#pragma once
#include "integrator/path_state.cl"
#include "light/environment_sampling.cl"
#include "sampling/mis.cl"

/// The first half of `add_map_light`. It sends for the slot, so work done before the second half hides the wait.
INLINE Facing face_map(const Scene* scene, const Vertex* vertex, Float u) {
    const Facing facing = environment_facing(&scene->settings->environment, scene->map_slots, vertex->surface.normal,
                                             bsdf_transmits(&vertex->bsdf));
    prefetch_lanes((global const float*)scene->map_slots, 4 * slot_index(facing, u));
    return facing;
}

INLINE void add_map_light(const Scene* scene, MapTexels map, Path* path, const Vertex* vertex, Facing facing, Float u) {
    constant Environment* environment = &scene->settings->environment;
    if (!environment->worth_sampling) return;
    path->facing_weight = facing.weight;
    const MapSample sample =
        environment_sample(environment, scene->map_slots, facing, u, bits_for(path, DIMENSION_JITTER));
    send_for_texel(map, sample.texel);
    const Vec3 towards = to_frame(vertex->frame, sample.direction);
    const Response response = bsdf_evaluate(&vertex->bsdf, towards);
    Mask lit = (response.density > 0.0f) & !is_sharp(environment, response.density);
    if (!any_lane(lit)) return;
    const Ray ray =
        leave_surface(&vertex->surface, sample.direction, towards.z < 0.0f, roll_dice(path, DIMENSION_SHADOW_DICE));
    lit &= !is_blocked(&scene->shapes, ray, lit);
    if (!any_lane(lit)) return;
    const MapLight light = texel_light(environment, map, sample.texel);
    const Float share =
        1.0f - material_share(response.density, environment_importance(facing.weight, sample.direction, light));
    add_light(path, lit, multiply(response.value, scale(light.radiance, share * sample.solid_angle)));
}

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
