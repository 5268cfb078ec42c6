// Shadow rays that are refracted by polished glass. A flat pane gives a ray its direction back, and a thin curved wall
// nearly does, so such a ray still finds the light that it was aimed at. Whatever it finds instead counts too.
#pragma once
#include "environment/lookup.cl"
#include "light/sight.cl"
#include "material/width.cl"
#include "sampling/random.cl"

/// Enough for triple glazing.
#define MOST_CROSSINGS 6
/// For a count of crossings: it has done something else too.
#define NOT_ONLY_CROSSED (-1)

/// Glass that splits light, or is nested, is left to bounces and photons.
INLINE Mask may_be_pane(const Scene* scene, Int shape) {
    const Material material = material_of(scene, shape);
    Mask is_glass = material_kind(&material) == MATERIAL_SMOOTH_GLASS;
    if (USES(scene, SOLID))
        is_glass |= (material_constant(&material, PARAMETER_SOLID) > 0.0f) &
                    (material_constant(&material, PARAMETER_TRANSMISSION) > 0.0f);
    if (!uses_volumes(scene)) return is_glass & (shape != NO_SHAPE);
    const Int rank = rank_of(scene, shape);
    return is_glass & (shape != NO_SHAPE) & !has_priority(rank) & ((rank & RANK_DISPERSES) == 0);
}

/// A sample's count of crossings, given that before it. `pdf` is the camera's.
REUSED Int count_crossing(const Scene* scene, Int crossings, Int shape, const BsdfSample* sample, Float pdf) {
    const Mask crosses = (crossings >= 0) & (crossings < MOST_CROSSINGS) & ((sample->flags & SCATTER_TRANSMIT) != 0) &
                         (scattering_width(pdf) == WIDTH_NARROW) & is_sharp(&scene->settings->environment, pdf);
    const Int count = any_lane(crosses) ? (crosses & may_be_pane(scene, shape) ? crossings + 1 : NOT_ONLY_CROSSED)
                                        : (Int)NOT_ONLY_CROSSED;
    return passes_straight(sample) ? crossings : count;
}

/// By far less than the map can show.
INLINE Mask is_undeflected(const Scene* scene, Vec3 before, Vec3 after) {
    const Vec3 change = subtract(after, before);
    return dot3(change, change) < min(0.01f * scene->settings->environment.texel_solid_angle, 1e-6f);
}

typedef struct {
    Mask escaped;
    Vec3 direction, passed;
    // Of its last crossing:
    Int shape;
    Vec3 position;
    Float pdf;
} Crossing;

/// Follows the rays of `lanes`, which have ended at `hit` with `bounces` left, for as long as they only cross panes.
KERNEL_BODY Crossing cross_panes(const Scene* scene, Ray ray, Hit hit, Medium medium, Int bounces, UInt bits,
                                 Mask lanes) {
    Crossing crossing = {NO_LANES, ray.direction, grey(1.0f), hit.shape, ray.origin, (Float)INFINITY};
    for (Int crossings = 0; lanes &= bounces > 0, any_lane(lanes); bits = hash(bits)) {
        Material material;
        Vertex pane;
        find_vertex(scene, ray, &medium, hit, lanes, lanes, &material, &pane);
        const BsdfSample sample = bsdf_sample(
            &pane.bsdf, vec2(unit_float(derive_key(bits, 0x2c1b3c6du)), unit_float(derive_key(bits, 0x297a2d39u))),
            unit_float(bits));
        crossings = count_crossing(scene, crossings, hit.shape, &sample, sample.pdf);
        lanes &= (crossings > 0) & (largest(sample.weight) > 0.0f);
        if (!any_lane(lanes)) break;

        Vec3 passed = multiply(crossing.passed, sample.weight);
        if (USES(scene, ATTENUATION))
            passed = multiply(
                passed, transmittance(scene, lanes ? unless_it_has(pane.boundary.sides.near.ranks[0], RANK_BARE) : 0,
                                      medium.start, pane.boundary.end, hit.distance));
        if (uses_volumes(scene))
            medium = (Medium){stack_beyond(&pane.boundary, ALL_LANES), (Float)0.0f, pane.boundary.end};
        const UInt alpha_seed = ray.alpha_seed;
        ray = scattered_ray(&pane, sample.light);
        ray.alpha_seed = alpha_seed;
        const Sight sight = sight_from(scene, ray, medium.stack, FAR_AWAY, bounces - 1, lanes);
        const Mask escapes = lanes & (sight.hit.shape == NO_SHAPE);
        crossing = (Crossing){crossing.escaped | escapes,
                              choose(lanes, ray.direction, crossing.direction),
                              choose(lanes, multiply(passed, sight.passed), crossing.passed),
                              lanes ? hit.shape : crossing.shape,
                              choose(lanes, pane.surface.position, crossing.position),
                              lanes ? sample.pdf : crossing.pdf};
        hit = choose_hit(lanes, sight.hit, hit);
        bounces -= 1 + sight.walls;
        lanes &= may_be_pane(scene, hit.shape);
    }
    return crossing;
}
