#include "caustics/photon_path.cl"

INLINE void store_photons(const Scene* scene, PhotonSets sets, uint set, Deposit deposit, uint first_index,
                          global Photon* photons, global int* cells) {
    const Float per_area = 1.0f / square(photon_radius(sets.first_set + set) * pixel_size_at(scene, deposit.position));
    const Vec3 light = scale(deposit.flux, per_area / (PI * sets.paths));
    const Vec2 place = place_in_grid(scene, sets, deposit.position);
    Int cell = cell_at(sets, set, to_int(place.x), to_int(place.y));
    FOR_EACH_LANE(lane, (deposit.worth > 0.0f) & (largest(light) < INFINITY)) {
        const int next = atomic_xchg(cells + LANE(int, cell, lane), (int)(first_index + lane));
        photons[first_index + lane] = (Photon){(float4)(lane_of(deposit.position, lane), as_float(next)),
                                               (float4)(lane_of(deposit.to_light, lane), LANE(float, per_area, lane)),
                                               (float4)(lane_of(light, lane), LANE(float, deposit.facts, lane))};
    }
}

KERNEL_BODY void trace_item(const Scene* scene, MapTexels map, PhotonSets sets, uint item, global Photon* photons,
                            global int* cells) {
    const uint set = item * LANES / sets.paths, first_path = item * LANES % sets.paths;
    const UInt stream = sampler_stream(~scene->settings->seed, sets.first_set + set, 0);
    const Deposits kept = trace_photon_path(scene, map, sampler_at(stream, first_path + bits_as_uint(lane_numbers())));
    const uint first_index = PHOTONS_OF_PATH * set * sets.paths + first_path;
    store_photons(scene, sets, set, kept.best, first_index, photons, cells);
    store_photons(scene, sets, set, kept.other, first_index + sets.paths, photons, cells);
}

/// An item is LANES paths of one set.
kernel void trace_photons(SCENE_PARAMETERS, PhotonSets sets, global Photon* photons, global int* cells) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    const uint item = sets.first_item + get_global_id(0);
    if (item < sets.end_item) trace_item(&scene, map, sets, item, photons, cells);
}
