// The directions that a material has on a surface, in the frame that its lobes work in.
#pragma once
#include "material/shading_point.cl"
#include "math/frame.cl"

/// The surface before any texture tilts it. Only for lanes that `have_patches`.
INLINE Patch untilted_at(const Scene* scene, Ray ray, Hit hit, Surface surface, uint lane) {
    return set_surface(scene, ray, hit, &surface, lane);
}

INLINE Mask have_patches(const Scene* scene, Hit hit) {
    return USES(scene, CHARTS) ? ALL_LANES : USES(scene, MESHES) ? hit.shape >= first_instance(scene) : NO_LANES;
}

/// The long axis of anisotropy. Lanes without one get the frame's own x.
INLINE Vec2 grain_at(const Scene* scene, Ray ray, Hit hit, const Surface* surface, Frame frame,
                     const Material* material, Mask lanes) {
    Vec2 turn = unit_circle(material_number(material, PARAMETER_ANISOTROPY_ROTATION) * (1.0f / 360));
    Vec3 grain = frame.tangent;
    FOR_EACH_LANE(lane, lanes & (material_number(material, PARAMETER_ANISOTROPY) > 0.0f)) {
        global const float* constants = constants_of(scene, LANE(int, hit.shape, lane));
        global const Texture* own = texture_for(scene, constants, PARAMETER_ANISOTROPY_DIRECTION);
        global const Texture* normal_map = texture_for(scene, constants, PARAMETER_NORMAL);
        const Patch at = untilted_at(scene, ray, hit, *surface, lane);
        const Tangents axes =
            own ? tangents_of(scene, &at, own) : tangents_at(scene, &at, normal_map ? normal_map->uv_set : 0);
        const float2 way = own ? texture_at(scene, own, at.where).xy * 2.0f - 1.0f : (float2)(1.0f, 0.0f);
        const float cosine = LANE(float, turn.x, lane), sine = LANE(float, turn.y, lane);
        set_lane(&grain, lane,
                 axes.rightwards * (way.x * cosine - way.y * sine) + axes.upwards * (way.x * sine + way.y * cosine));
    }
    const Vec3 in_frame = to_frame(frame, grain);
    const Float size = sqrt(square(in_frame.x) + square(in_frame.y));
    return vec2(size > 1e-6f ? in_frame.x / size : 1.0f, size > 1e-6f ? in_frame.y / size : 0.0f);
}

INLINE Vec2 coat_lean_at(const Scene* scene, Ray ray, Hit hit, const Surface* surface, Frame frame,
                         const Material* material, Mask lanes) {
    const Mask coated = lanes & (material_number(material, PARAMETER_CLEARCOAT) > 0.0f);
    Float side = surface->from_outside ? (Float)1.0f : -1.0f;
    Vec3 normal = surface->normal;
    FOR_EACH_LANE(lane, coated) {
        global const float* constants = constants_of(scene, LANE(int, hit.shape, lane));
        global const Texture* own = texture_for(scene, constants, PARAMETER_CLEARCOAT_NORMAL);
        Patch at = untilted_at(scene, ray, hit, *surface, lane);
        if (own)
            at.normal = tilted(at.normal, tangents_of(scene, &at, own), texture_at(scene, own, at.where).xyz,
                               constants[PARAMETER_CLEARCOAT_NORMAL]);
        set_lane(&normal, lane, at.normal * LANE(float, side, lane));
    }
    // A ray below the base's horizon counts as crossing the surface, so the coat's reflection must clear that too.
    const Vec3 view = negate(ray.direction);
    normal = reflecting_outwards(normal, surface->face_normal, view, coated);
    const Vec3 in_frame = to_frame(frame, reflecting_outwards(normal, surface->normal, view, coated));
    return vec2(in_frame.x * side, in_frame.y * side);
}

INLINE void orient_material(const Scene* scene, Ray ray, Hit hit, const Surface* surface, Frame frame, Mask lanes,
                            Material* material) {
    lanes &= have_patches(scene, hit);
    if (USES(scene, ANISOTROPY)) material->grain = grain_at(scene, ray, hit, surface, frame, material, lanes);
    if (USES(scene, COAT_NORMAL)) material->coat_lean = coat_lean_at(scene, ray, hit, surface, frame, material, lanes);
}
