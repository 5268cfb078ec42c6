// Alpha makes holes in a surface, so the search for a hit has to ask for it.
#pragma once
#include "geometry/shapes.cl"
#include "material/textures.cl"
#include "sampling/random.cl"

INLINE float cut_out_chance(uint dice, int instance, int triangle) {
    Float chance = unit_float(hash(hash((UInt)(dice + instance)) + (uint)triangle));
    return dice == 0 ? 0.5f : LANE(float, chance, 0);
}

/// Whether a ray passes as if the surface were not there. A blended one stops a share alpha of the rays.
INLINE bool is_cut_out(const Scene* scene, Spot spot, uint dice) {
    global const float* constants = constants_of(scene, spot.shape);
    if (constants[PARAMETER_ALPHA_MODE] == ALPHA_OPAQUE) return false;
    float factor = texture_number(scene, constants, PARAMETER_ALPHA, spot);
    if (has_attribute(spot.on_mesh, VERTEX_COLOR) && constants[PARAMETER_VERTEX_COLORS] > 0.0f)
        factor *= interpolated(scene, spot.on_mesh, VERTEX_COLOR).w;
    const float alpha = constants[PARAMETER_ALPHA] * factor;
    if (constants[PARAMETER_ALPHA_MODE] == ALPHA_MASK) return alpha < constants[PARAMETER_ALPHA_CUTOFF];
    return alpha <= cut_out_chance(dice, spot.shape - first_instance(scene), spot.triangle);
}

/// Of a sphere, an ellipsoid or a ground.
INLINE bool has_holes(const Scene* scene, int shape) {
    return HAS_CUTOUTS && HAS_CHARTS && constants_of(scene, shape)[PARAMETER_ALPHA_MODE] != ALPHA_OPAQUE;
}

/// To the first crossing of such a shape that is not in a hole. Not positive if there is none before `limit`.
KERNEL_BODY Float distance_past_holes(const Scene* scene, Ray ray, int shape, Float limit) {
    Float found = -1.0f, passed = 0.0f;
    Mask searching = ALL_LANES;
    for (int crossing = 0; crossing < 2; ++crossing) {
        const Float step =
            shape < first_ground(scene)
                ? round_shape_distance(scene, ray, shape)
                : ground_distance(ray, scene->grounds[shape - first_ground(scene)], ray.from_shape == shape);
        passed += step;
        searching &= (step > 0.0f) & (passed < limit);
        if (!any_lane(searching)) break;
        const SurfacePoint point = analytic_point(scene, ray, (Hit){step, (Int)shape});
        FOR_EACH_LANE(lane, searching) {
            Spot spot = spot_on_chart(scene, shape, lane_of(point.position, lane), lane_of(point.normal, lane));
            spot.triangle = crossing;  // each has a chance of its own
            if (!is_cut_out(scene, spot, LANE(uint, ray.dice, lane)))
                LANE(float, found, lane) = LANE(float, passed, lane);
        }
        searching &= found < 0.0f;
        ray.origin = point.position;
        ray.from_shape = shape;
    }
    return found;
}
