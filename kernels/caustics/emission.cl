// Starts paths at the lights.
#pragma once
#include "caustics/aim.cl"
#include "integrator/dimensions.cl"
#include "light/lights.cl"

INLINE EmissionSample emission_for(const Scene* scene, MapTexels map, const Path* path) {
    const Vec2 pick = stratified_pair(path->sampler, DIMENSION_LENS);
    const LightRandom random = {pick.x, bits_for(path, DIMENSION_JITTER), pair_for(path, DIMENSION_LIGHT_POINT)};
    return sample_emission(scene, map, random, pick.y);
}

/// Looks back from where a photon from afar starts. One for large shapes is moved out beyond whatever is there, since
/// those may be at any distance. Returns the lanes that are in the shade.
INLINE Mask starts_in_shade(const Scene* scene, Path* path, Aim aim, Mask lanes) {
    enum { MOST_MOVES = 8 };
    const Mask is_large = aim.shape == LARGE_SHAPES;
    Mask shaded = NO_LANES;
    for (int move = 0; any_lane(lanes); ++move) {
        const Ray back = {path->ray.origin, negate(path->ray.direction), (Int)NO_SHAPE,
                          alpha_seed_for(path, DIMENSION_SHADOW_ALPHA), .in_cutaway = path->ray.in_cutaway};
        const Sight sight = sight_along(scene, back, FAR_AWAY, is_large ? 0 : bounces_left(scene, path), lanes);
        path->throughput = choose(lanes, carried(path, sight.passed), path->throughput);
        const Mask blocked = lanes & (sight.hit.shape != NO_SHAPE);
        lanes = move < MOST_MOVES ? blocked & is_large : NO_LANES;
        shaded |= blocked & !lanes;
        const Float step = 2.0f * sight.hit.distance + LARGE_SHAPES_REACH * aim.sphere.w;
        path->ray.origin = choose(lanes, add_scaled(back.origin, back.direction, step), back.origin);
    }
    return shaded;
}

/// Sets the path's ray, and its throughput to the flux. Returns the lanes that carry any.
INLINE Mask launch_photons(const Scene* scene, MapTexels map, Path* path, Aim aim, EmissionSample* emission) {
    *emission = emission_for(scene, map, path);
    Float area, solid_angle;
    const Vec3 from_afar = start_from_afar(scene, aim, emission->place, &area);
    const Vec3 from_near = direction_from(scene, aim, emission->place, &solid_angle);
    const Mask distant = HAS_LOCAL_LIGHTS ? emission->distant : ALL_LANES;
    const Float cosine = emission->shape == NO_SHAPE ? (Float)1.0f : dot3(from_near, emission->normal);
    const Vec3 off_light = add_scaled(emission->place, emission->normal, times_sign(emission->margin, cosine));
    path->ray = (Ray){choose(distant, from_afar, off_light), choose(distant, negate(emission->place), from_near),
                      emission->shape};
    path->throughput = scale(emission->strength, (distant ? area : solid_angle * magnitude(cosine)) / aim.probability);

    Mask lit = (largest(path->throughput) > 0.0f) & emits_to_side(scene, emission->shape, cosine > 0.0f);
    if (USES(scene, SINGLE_SIDES)) {
        const Mask in_cutaway =
            unit_float(bits_for(path, DIMENSION_LIGHT_POINT)) < scene->settings->caustics.cutaway_probability;
        path->ray.in_cutaway = in_cutaway;
        path->throughput = scale(path->throughput, 1.0f / share_of_photons(scene, in_cutaway));
        FOR_EACH_LANE(lane, lit & in_cutaway & (emission->shape >= first_instance(scene))) {
            if (is_cut_away(scene, LANE(int, emission->shape, lane), LANE(int, emission->index, lane)))
                LANE(int, lit, lane) = 0;
        }
    }
    return lit & !starts_in_shade(scene, path, aim, lit & distant);
}
