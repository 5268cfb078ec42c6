// Traces paths from the lights, and stores their photons.
#pragma once
#include "caustics/photon_path.cl"

/// `homes` receives each photon's cell, or -1, and `crowds` counts them.
INLINE void store_photons(const Scene* scene, PhotonSets sets, uint set, Deposit deposit, uint first_index,
                          global Photon* photons, global int* homes, global int* crowds) {
    const Float radius = photon_radius_at(scene, sets.first_set + set, deposit.position);
    const Vec3 light = scale(deposit.flux, 1.0f / (PI * sets.paths * radius * radius));
    const Vec2 place = place_in_grid(scene, sets.first_set + set, deposit.position);
    Int cell = cell_at(sets, set, to_int(place.x), to_int(place.y));
    const Mask stored = (deposit.worth > 0.0f) & (largest(light) < INFINITY);
    *(global Int*)(homes + first_index) = stored ? cell : -1;
    FOR_EACH_LANE(lane, stored) {
        atomic_inc(crowds + LANE(int, cell, lane));
        photons[first_index + lane] =
            (Photon){(float4)(lane_of(deposit.position, lane), 0.0f),
                     (float4)(lane_of(deposit.to_light, lane), LANE(float, deposit.camera_weight, lane)),
                     (float4)(lane_of(light, lane), LANE(float, deposit.facts, lane))};
    }
}

/// An item is LANES paths of one set.
KERNEL_BODY void trace_photons(const Scene* scene, MapTexels map, PhotonSets sets, uint item, global Photon* photons,
                               global int* homes, global int* crowds) {
    const uint set = item * LANES / sets.paths, first_path = item * LANES % sets.paths;
    const UInt stream = sampler_stream(~scene->settings->seed, sets.first_set + set, 0);
    const Deposits kept = trace_photon_path(scene, map, sampler_at(stream, first_path + bits_as_uint(lane_numbers())));
    const uint first_index = PHOTONS_OF_PATH * set * sets.paths + first_path;
    if (sorts_light(scene)) {
        global int* origins = (global int*)photons + sets.origins_at + first_index;
        *(global Int*)origins = *(global Int*)(origins + sets.paths) = kept.origin;
    }
    store_photons(scene, sets, set, kept.best, first_index, photons, homes, crowds);
    store_photons(scene, sets, set, kept.other, first_index + sets.paths, photons, homes, crowds);
}
