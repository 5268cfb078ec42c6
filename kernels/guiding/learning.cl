// Tallies what paths find, for guiding/fit.cl. These paths are no part of the picture, so their radiance is used up.
//
// A bounce is not followed to the path's end. At the next wide vertex it is given what shadow rays find there, and the
// cell's light for the rest, which is nearly free of noise (Dahm and Keller, "Learning Light Transport the Reinforced
// Way", 2017).
#pragma once
#include "guiding/guidance.cl"
#include "light/sight.cl"

#define NO_TRIAL (-1)

/// A bounce whose light is not known yet.
typedef struct {
    Int cell;  ///< of the lesson, or NO_TRIAL
    Int bin;
    Float cosine;
    Float per_throughput;
    Mask is_straight;  ///< a shadow ray would have come as far
} Trial;

INLINE Float take_light(Path* path, Mask lanes) {
    const Float light = luminance(path->radiance);
    path->radiance = choose(lanes, grey(0.0f), path->radiance);
    return light;
}

INLINE float unit_of(const Scene* scene, int cell) {
    return tally_unit(scene->cell_lights[scene->lesson->parents[cell]], scene->settings->guiding.light);
}

/// NaN becomes 0.
INLINE uint whole(float value, float most) { return value > 0.0f ? (uint)(min(value, most) + 0.5f) : 0; }

/// For a shadow ray. `seen` is the cosine at its surface, times the share of the map's light that got there.
COLD void tally_sight(const Scene* scene, Int place, Int bin, Float seen, Mask lanes) {
    const Int cell = cell_of(scene->lesson->cell_of_place, place);
    FOR_EACH_LANE(lane, lanes) {
        global BinTally* tally = scene->cell_tallies[LANE(int, cell, lane)].bins + LANE(int, bin, lane);
        atomic_add(&tally->trials, 1u << 16);
        const uint open = whole(LANE(float, seen, lane) * LANE(float, seen, lane) * TALLY_ONE, TALLY_ONE);
        if (open != 0) atomic_add(&tally->open, open);
    }
}

/// `light` is what the camera would get. Those that have `escaped` saw the map.
COLD void end_trials(const Scene* scene, Trial* trial, Float light, Mask escaped, Mask lanes) {
    const Float value = light * trial->per_throughput * trial->cosine;
    const Float open = escaped & trial->is_straight ? square(trial->cosine) * (float)TALLY_ONE : 0.0f;
    FOR_EACH_LANE(lane, lanes & (trial->cell != NO_TRIAL)) {
        const int cell = LANE(int, trial->cell, lane);
        global BinTally* tally = scene->cell_tallies[cell].bins + LANE(int, trial->bin, lane);
        const float own = clamp(LANE(float, value, lane) / unit_of(scene, cell), 0.0f, (float)LARGEST_TALLIED);
        atomic_add(&tally->trials, 1u << 16 | 1u);
        atomic_add(&tally->sum, whole(own * TALLY_ONE, INFINITY));
        atomic_add(&tally->squares, whole(own * own * SQUARES_ONE, INFINITY));
        if (LANE(float, open, lane) > 0.0f) atomic_add(&tally->open, whole(LANE(float, open, lane), TALLY_ONE));
    }
    trial->cell = lanes ? NO_TRIAL : trial->cell;
}

/// `direct` is what shadow rays found, for a white surface.
COLD void tally_vertices(const Scene* scene, Int cell, Float direct, Mask lanes) {
    FOR_EACH_LANE(lane, lanes) {
        global CellTally* tally = scene->cell_tallies + LANE(int, cell, lane);
        const uint own = whole(LANE(float, direct, lane) / unit_of(scene, LANE(int, cell, lane)) * TALLY_ONE, 0x1p24f);
        atomic_inc(&tally->vertices);
        if (own != 0 && atomic_add(&tally->direct_low, own) + own < own) atomic_inc(&tally->direct_high);
    }
}

COLD void note_vertices(const Scene* scene, Vec3 position, Int place, UInt bits, Mask lanes) {
    FOR_EACH_LANE(lane, lanes) {
        const uint random = LANE(uint, bits, lane), slot = (random & 0xffffffu) % NOTES;
        const uint coordinate =
            as_uint(component((float4)(lane_of(position, lane), 0.0f), slot % 3)) >> (32 - NOTE_BITS);
        const uint note = scene->settings->guiding.grid.w > 0.0f ? LANE(uint, place, lane) : coordinate;
        atomic_max(scene->notes + slot, (random >> NOTE_BITS | 1u) << NOTE_BITS | note);
    }
}

/// Once a vertex has its direct light. `light_so_far` was taken from the path before that.
COLD void learn_at_vertex(const Scene* scene, Trial* trial, Path* path, const Vertex* vertex, const Guidance* guidance,
                          const BsdfSample* sample, Float light_so_far) {
    const Mask wide = guidance->is_wide;
    const Int cell = cell_of(scene->lesson->cell_of_place, guidance->place);
    const Float direct = take_light(path, wide), throughput = luminance(carried(path, sample->weight));
    end_trials(scene, trial, light_so_far + direct + guidance->bounced, NO_LANES, wide);
    tally_vertices(scene, cell, direct / guidance->reflectance, wide);
    note_vertices(scene, vertex->surface.position, guidance->place, bits_for(path, DIMENSION_LIGHT_AND_LOBE),
                  bsdf_is_rough(&vertex->bsdf));

    const Mask goes_straight = passes_straight(sample) | (crosses_panes(scene) ? path->crossings > 0 : NO_LANES);
    *trial = (Trial){wide ? cell : trial->cell, wide ? guidance->bin : trial->bin,
                     wide ? magnitude(sample->light.z) : trial->cosine,
                     wide ? (throughput > 0.0f ? guidance->survival / throughput : 0.0f) : trial->per_throughput,
                     wide | (trial->is_straight & goes_straight)};
}
