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

    const Mask lit = largest(path->throughput) > 0.0f;
    const Ray backwards = {path->ray.origin, emission->place, (Int)NO_SHAPE,
                           alpha_seed_for(path, DIMENSION_SHADOW_ALPHA)};
    return any_lane(lit & distant) ? lit & !(distant & is_blocked(scene, backwards, lit & distant)) : lit;
}
