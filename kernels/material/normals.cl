// Textures that tilt the normal.
#pragma once
#include "material/textures.cl"

/// An outward `normal`, tilted by a normal map.
INLINE float3 mapped_normal(const Scene* scene, global const Texture* map, float strength, Spot spot, float3 normal) {
    const Tangents axes = tangents_at(scene, spot, map->uv_set, normal);
    const float3 tilt = texture_at(scene, map, spot).xyz * 2.0f - 1.0f;
    return unit_or((axes.rightwards * tilt.x + axes.upwards * tilt.y) * strength + normal * tilt.z, normal);
}

INLINE void apply_normal_maps(const Scene* scene, Surface* surface, Vec3 view, Mask lanes) {
#if HAS_TEXTURES
    FOR_EACH_LANE(lane, lanes) {
        const Spot spot = spot_of_lane(surface, lane);
        global const float* constants = constants_of(scene, spot.shape);
        global const Texture* map = texture_for(scene, constants, PARAMETER_NORMAL);
        if (!map) continue;
        const float side = LANE(int, surface->from_outside, lane) ? 1.0f : -1.0f;
        const float3 outwards = lane_of(surface->smooth_normal, lane) * side;
        const float3 tilted = mapped_normal(scene, map, constants[PARAMETER_NORMAL], spot, outwards) * side;
        set_lane(&surface->normal, lane,
                 reflecting_outwards(tilted, lane_of(surface->face_normal, lane), lane_of(view, lane)));
    }
#endif
}
