// Alpha makes holes in a surface, so the search for a hit has to ask for it.
#pragma once
#include "geometry/shapes.cl"
#include "material/textures.cl"
#include "sampling/random.cl"

INLINE float cut_out_chance(uint alpha_seed, int instance, int triangle) {
    Float chance = unit_float(hash(hash((UInt)(alpha_seed + instance)) + (uint)triangle));
    return alpha_seed == 0 ? 0.5f : LANE(float, chance, 0);
}

/// Whether a ray passes as if the surface were not there. A blended one stops a share alpha of the rays.
REUSED bool is_cut_out(const Scene* scene, ShapePoint where, uint alpha_seed) {
    global const float* constants = constants_of(scene, where.shape);
    if (constants[PARAMETER_ALPHA_MODE] == ALPHA_OPAQUE) return false;
    float factor = texture_number(scene, constants, PARAMETER_ALPHA, where);
    if (has_attribute(where.on_mesh, VERTEX_COLOR) && constants[PARAMETER_VERTEX_COLORS] > 0.0f)
        factor *= interpolated(scene, where.on_mesh, VERTEX_COLOR).w;
    const float alpha = constants[PARAMETER_ALPHA] * factor;
    if (constants[PARAMETER_ALPHA_MODE] == ALPHA_MASK) return alpha < constants[PARAMETER_ALPHA_CUTOFF];
    return alpha <= cut_out_chance(alpha_seed, where.shape - first_instance(scene), where.triangle);
}

/// A decal may lie exactly on another surface. As a rasteriser would draw it later, it must win that tie, and so must a
/// later decal against an earlier one. So the search multiplies distances by a little more than their rounding.
#define OPAQUE_HANDICAP (1.0f + 0x1p-17f)

INLINE float handicap_of(const Scene* scene, int shape) {
    if (constants_of(scene, shape)[PARAMETER_ALPHA_MODE] == ALPHA_OPAQUE) return OPAQUE_HANDICAP;
    return 1.0f + 0x1p-18f * (1.0f - (float)(shape - first_instance(scene)) / scene->index.instances);
}

/// Of a sphere, an ellipsoid or a plane.
INLINE bool has_holes(const Scene* scene, int shape) {
    return USES(scene, CUTOUTS) && USES(scene, CHARTS) &&
           constants_of(scene, shape)[PARAMETER_ALPHA_MODE] != ALPHA_OPAQUE;
}

/// To the first crossing of such a shape that is not in a hole. Not positive if there is none before `limit`.
KERNEL_BODY Float distance_past_holes(const Scene* scene, Ray ray, int shape, Float limit) {
    Float found = -1.0f, passed = 0.0f;
    Mask searching = ALL_LANES;
    for (int crossing = 0; crossing < 2; ++crossing) {
        const Float step = shape < first_plane(scene) ? round_shape_distance(scene, ray, shape)
                                                      : plane_distance(ray, scene->planes[shape - first_plane(scene)],
                                                                       ray.from_shape == shape);
        passed += step;
        searching &= (step > 0.0f) & (passed < limit);
        if (!any_lane(searching)) break;
        const SurfacePoint point = analytic_point(scene, ray, (Hit){step, (Int)shape});
        FOR_EACH_LANE(lane, searching) {
            ShapePoint where = point_on_chart(scene, shape, lane_of(point.position, lane), lane_of(point.normal, lane));
            where.triangle = crossing;  // each has a chance of its own
            if (!is_cut_out(scene, where, LANE(uint, ray.alpha_seed, lane)))
                LANE(float, found, lane) = LANE(float, passed, lane);
        }
        searching &= found < 0.0f;
        ray.origin = point.position;
        ray.from_shape = shape;
    }
    return found;
}
