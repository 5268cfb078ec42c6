#pragma once
#include "shared/film.h"

/// The mean of each pixel's samples.
kernel void resolve_film(global const Tally* tallies, global const uint* sample_counts, Band band, global float* rgb,
                         global float* alpha) {
    const uint pixel = get_global_id(0);
    if (pixel >= band.pixels) return;
    const uint samples = sample_counts[pixel];
    float4 sum = 0.0f;
    for (uint i = 0; i < min(samples, (uint)SAMPLE_GROUPS); ++i) {
        const Tally tally = tallies[(size_t)((band.first_sample + i) % SAMPLE_GROUPS) * band.pixels + pixel];
        sum += tally.sum - tally.excess;
    }
    const float4 mean = sum / (float)max(samples, 1u);
    vstore3(mean.xyz, pixel, rgb);
    // A device's division may be a last bit off, and opaque must stay exactly 1.
    alpha[pixel] = samples > 0 && sum.w == (float)samples ? 1.0f : mean.w;
}
