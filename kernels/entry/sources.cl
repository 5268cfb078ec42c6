#include "caustics/emission.cl"

/// Where each of a few photons comes from, as Caustics' `source`.
kernel void survey_sources(SCENE_PARAMETERS, uint count, global float4* places) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    const uint first = get_global_id(0) * LANES;
    if (first >= count) return;
    const Path path = {sampler_at(0, first + bits_as_uint(lane_numbers()))};
    EmissionSample emission = emission_for(&scene, map, &path);
    FOR_EACH_LANE(lane, ALL_LANES) {
        places[first + lane] = (float4)(lane_of(emission.place, lane), LANE(int, emission.distant, lane) ? 0.0f : 1.0f);
    }
}
