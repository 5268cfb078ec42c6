// Sorts the photons that were traced, and adds up the glints.
#pragma once
#include "sampling/random.cl"
#include "shared/caustics.h"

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
        if (unit_float(hash(hash(hash(bits.x) + bits.y) + bits.z)) >= probability) return;
        photon->light.xyz /= probability;
    }
    photon->place.w = as_float(atomic_xchg(cells + cell, (int)index));
}

/// Adds what was found to the film's caustics, and notes in w which cells it stands for. The cells are sorted, and the
/// first of each pixel does the work of all.
kernel void add_glints(GlintSearch search, global const GlintCell* cells, global const float4* found, Launch launch,
                       global float4* caustics) {
    const uint place = get_global_id(0), first = place % search.cells, pixel = cells[first].pixel;
    if (place << search.path_bits >= search.end_path || (first > 0 && cells[first - 1].pixel == pixel)) return;
    global float4* own = caustics + caustics_index(launch, search.first_set + place / search.cells, pixel);
    const uint rows = 1 + launch.light_rows;
    for (uint row = 0; row < rows; ++row) {
        float3 sum = 0.0f;
        uint searched = 0;
        for (uint i = 0; first + i < search.cells && cells[first + i].pixel == pixel; ++i) {
            for (uint path = 0; path < 1u << search.path_bits; ++path)
                sum += found[(((place + i) << search.path_bits) + path) * rows + row].xyz;
            searched |= 1u << cells[first + i].cell;
        }
        own[row] = (float4)(own[row].xyz + sum / (float)(GLINT_SIDE * GLINT_SIDE << search.path_bits),
                            as_float(as_uint(own[row].w) | searched));
    }
}
