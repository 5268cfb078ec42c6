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

KERNEL_BODY void trace_item(const Scene* scene, MapTexels map, PhotonSets sets, uint item, global Photon* photons,
                            global int* homes, global int* crowds) {
    const uint set = item * LANES / sets.paths, first_path = item * LANES % sets.paths;
    const UInt stream = sampler_stream(~scene->settings->seed, sets.first_set + set, 0);
    const Deposits kept = trace_photon_path(scene, map, sampler_at(stream, first_path + bits_as_uint(lane_numbers())));
    const uint first_index = PHOTONS_OF_PATH * set * sets.paths + first_path;
    store_photons(scene, sets, set, kept.best, first_index, photons, homes, crowds);
    store_photons(scene, sets, set, kept.other, first_index + sets.paths, photons, homes, crowds);
}

/// An item is LANES paths of one set.
kernel void trace_photons(SCENE_PARAMETERS, PhotonSets sets, global Photon* photons, global int* homes,
                          global int* crowds) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    const uint item = sets.first_item + get_global_id(0);
    if (item < sets.end_item) trace_item(&scene, map, sets, item, photons, homes, crowds);
}

/// A work-item links one photon into its cell. In a lens's focus a cell may have 100,000, and whoever gathers there
/// would hold up the whole launch. So a crowd plays roulette, and its survivors carry all its light.
kernel void link_photons(uint count, global Photon* photons, global const int* homes, global const int* crowds,
                         global int* cells) {
    const uint index = get_global_id(0);
    if (index >= count || homes[index] < 0) return;
    const int cell = homes[index];
    global Photon* photon = photons + index;
    const float probability = (float)MOST_PHOTONS_IN_CELL / crowds[cell];
    if (probability < 1.0f) {
        // By the photon itself: its index depends on how many sets are traced at once.
        const uint4 bits = as_uint4(photon->place);
        Float chance = unit_float(hash(hash(hash((UInt)bits.x) + bits.y) + bits.z));
        if (LANE(float, chance, 0) >= probability) return;
        photon->light.xyz /= probability;
    }
    photon->place.w = as_float(atomic_xchg(cells + cell, (int)index));
}
