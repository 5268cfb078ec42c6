// Finds out where the light for photons is.
#pragma once
#include "caustics/emission.cl"

/// Where each of a few photons comes from, as Caustics' `source`.
KERNEL_BODY void survey_sources(const Scene* scene, MapTexels map, uint item, global float4* places) {
    const uint first = item * LANES;
    const Path path = {sampler_at(0, first + bits_as_uint(lane_numbers()))};
    EmissionSample emission = emission_for(scene, map, &path);
    FOR_EACH_LANE(lane, ALL_LANES) {
        places[first + lane] = (float4)(lane_of(emission.place, lane), LANE(int, emission.distant, lane) ? 0.0f : 1.0f);
    }
}
