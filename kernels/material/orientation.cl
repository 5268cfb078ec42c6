// The directions that a material has on a surface, in the frame that its lobes work in.
#pragma once
#include "material/shading_point.cl"
#include "math/frame.cl"

/// A surface before any texture tilts it.
typedef struct {
    Spot spot;
    float3 normal;  ///< outwards
    Tangents tangents;
} Untilted;

/// With the tangents that belong to `texture`, which may be null.
INLINE Untilted untilted_at(const Scene* scene, Ray ray, Hit hit, Surface surface, global const Texture* texture,
                            uint lane) {
    const int shape = LANE(int, hit.shape, lane);
#if HAS_MESHES
    if (shape >= first_instance(scene)) {
        const float3 view = -lane_of(ray.direction, lane);
        const Patch patch = set_mesh_surface(scene, spot_of_lane(scene, hit, lane), view, &surface, lane);
        return (Untilted){patch.spot, patch.normal, tangents_at(scene, &patch, texture ? texture->uv_set : 0)};
    }
#endif
    const float3 n = lane_of(surface.face_normal, lane) * (LANE(int, surface.from_outside, lane) ? 1.0f : -1.0f);
    const float3 on_plane = (float3)(1.0f + n.y - n.x * n.x, -n.x * (1.0f + n.y), -n.x * n.z);
    const float3 rightwards =
        unit_or(shape >= first_ground(scene) ? on_plane : (float3)(n.z, 0.0f, -n.x), (float3)(1.0f, 0.0f, 0.0f));
    return (Untilted){{shape}, n, {rightwards, cross(n, rightwards)}};
}

/// The long axis of anisotropy. Lanes without one get the frame's own x.
INLINE Vec2 grain_at(const Scene* scene, Ray ray, Hit hit, const Surface* surface, Frame frame,
                     const Material* material, Mask lanes) {
    Vec2 turn = unit_circle(material_number(material, PARAMETER_ANISOTROPY_ROTATION) * (1.0f / 360));
    Vec3 grain = frame.tangent;
    FOR_EACH_LANE(lane, lanes & (material_number(material, PARAMETER_ANISOTROPY) > 0.0f)) {
        global const float* constants = constants_of(scene, LANE(int, hit.shape, lane));
        global const Texture* own = texture_for(scene, constants, PARAMETER_ANISOTROPY_DIRECTION);
        global const Texture* leading = own ? own : texture_for(scene, constants, PARAMETER_NORMAL);
        const Untilted at = untilted_at(scene, ray, hit, *surface, leading, lane);
        const float2 way = own ? texture_at(scene, own, at.spot).xy * 2.0f - 1.0f : (float2)(1.0f, 0.0f);
        const float cosine = LANE(float, turn.x, lane), sine = LANE(float, turn.y, lane);
        set_lane(&grain, lane,
                 at.tangents.rightwards * (way.x * cosine - way.y * sine) +
                     at.tangents.upwards * (way.x * sine + way.y * cosine));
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
        Untilted at = untilted_at(scene, ray, hit, *surface, own, lane);
        if (own)
            at.normal = tilted(at.normal, at.tangents, texture_at(scene, own, at.spot).xyz,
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
    if (HAS_ANISOTROPY) material->grain = grain_at(scene, ray, hit, surface, frame, material, lanes);
    if (HAS_COAT_NORMAL) material->coat_lean = coat_lean_at(scene, ray, hit, surface, frame, material, lanes);
}
