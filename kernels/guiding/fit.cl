// Turns a round's tallies into the tables that paths draw from. A work-item does one cell.
#pragma once
#include "math/trig.cl"
#include "shared/guiding.h"

/// What is believed of a bin: the means of a BinTally's sum, squares and open, with light in units of a typical
/// pixel's. w is the cosine of its middle at the cell's facing.
typedef float4 Belief;

/// The belief of a cell's parent counts as so many rays.
#define PRIOR_RAYS 1.5f
/// Of a bin's mean square, what goes to each of its four neighbours.
#define SPILL 0.1f
/// Of all the light, the share that the material's own samples are taken to find.
#define EVEN_SHARE 0.75f
/// Shadow rays that go to the map's light whatever was learned, lest a small spot of sun be left to chance.
#define UNGUIDED_SHARE 0.1f

INLINE float sine_of_bin(int bin) { return unit_circle((every_second(bin >> 1) + 0.5f) * (0.5f / BIN_ROWS)).y; }

INLINE float facing_cosine(int facing, int bin, float u_shift) {
    if (facing == GRID_FACINGS - 1) return 0.85f;
    const Vec2 around = unit_circle((every_second(bin) + 0.5f) / BIN_COLUMNS - (0.5f + u_shift));
    const Vec2 polar = unit_circle((every_second(bin >> 1) + 0.5f) * (0.5f / BIN_ROWS));
    const float along = facing < 2 ? polar.y * around.x : facing < 4 ? polar.x : polar.y * around.y;
    return facing & 1 ? along : -along;
}

/// At least the cosine at any surface of the facing, which may lean by 55 degrees.
INLINE float generous_cosine(float cosine) { return max(cosine + 0.9f, 0.0f); }

/// Light that is alike from all ways, and a map that is mostly hidden.
INLINE float3 first_belief(float cosine) {
    const float most = max(cosine + 0.15f, 0.0f);
    return (float3)(0.5f * most, 0.25f * most * most + 0.01f, 0.1f * most * most + 0.003f);
}

INLINE float3 updated(float3 prior, BinTally tally, float unit) {
    const float bounces = tally.trials & 0xffff, sights = tally.trials >> 16;
    const float3 sums = (float3)(tally.sum * (unit / TALLY_ONE), tally.squares * (unit * unit / SQUARES_ONE),
                                 tally.open * (1.0f / TALLY_ONE));
    return (sums + prior * PRIOR_RAYS) / ((float3)(bounces, bounces, sights) + PRIOR_RAYS);
}

// Both tables follow the root mean square of the light, which gives the least variance (Rath et al., "Variance-Aware
// Path Guiding", 2020).

INLINE float shadow_weight(Belief belief, float power) { return power * sqrt(belief.z + 1e-12f); }

INLINE float bounce_weight(global const Belief* beliefs, int bin) {
    const int column = every_second(bin), row = every_second(bin >> 1);
    const int left = (column - 1) & (BIN_COLUMNS - 1), right = (column + 1) & (BIN_COLUMNS - 1);
    const int above = max(row - 1, 0), below = min(row + 1, BIN_ROWS - 1);
    const float around = beliefs[bin_at(left, row)].y + beliefs[bin_at(right, row)].y +
                         beliefs[bin_at(column, above)].y + beliefs[bin_at(column, below)].y;
    return sqrt(beliefs[bin].y + SPILL * around + 1e-12f) * sine_of_bin(bin);
}

INLINE float even_weight(Belief belief, int bin) { return max(belief.w, 0.0f) * sine_of_bin(bin); }

/// The material's own samples find the light that is even, so the guide is for the rest (Karlik et al., "MIS
/// Compensation", 2019).
INLINE float excess_weight(global const Belief* beliefs, int bin, float even_level) {
    return max(bounce_weight(beliefs, bin) - even_level * even_weight(beliefs[bin], bin), 0.0f);
}

/// Over all of a cell's bins.
typedef struct {
    float bounced, bounce, even, excess;
    float shadow, lit, faced;  ///< the map's light: its root mean square, its mean, and as if nothing hid it
} Totals;

INLINE float even_level(const Totals* totals) { return EVEN_SHARE * totals->bounce / totals->even; }

INLINE Totals totals_of(global const Belief* beliefs, global const float* powers) {
    Totals totals = {.excess = FLT_MIN};
    for (int bin = 0; bin < BINS; ++bin) {
        const Belief belief = beliefs[bin];
        totals.bounced += belief.x * sine_of_bin(bin);
        totals.bounce += bounce_weight(beliefs, bin);
        totals.even += even_weight(belief, bin);
        totals.shadow += shadow_weight(belief, powers[bin]);
        totals.lit += powers[bin] * belief.z / max(belief.w, sqrt(belief.z + 1e-12f));
        totals.faced += powers[bin] * generous_cosine(belief.w);
    }
    for (int bin = 0; bin < BINS; ++bin) totals.excess += excess_weight(beliefs, bin, even_level(&totals));
    return totals;
}

/// Gives out the tickets up to a share of them all. `shift` says which field of the tables' words they are.
INLINE int give_tickets(global GuideTables* tables, int bin, float share, int shift, int* given) {
    const int first = *given;
    *given = bin == BINS - 1 ? TICKETS : clamp((int)(share * TICKETS + 0.5f), first, (int)TICKETS);
    for (int ticket = first; ticket < *given; ++ticket)
        tables->bin_of_ticket[ticket] |= (shift == 0 ? bin : bin | (ticket - first) << FIELD_BITS) << shift;
    return (*given - first) << shift;
}

INLINE void fill_tables(global GuideTables* tables, global const Belief* beliefs, global const float* powers,
                        const Totals* totals) {
    for (int ticket = 0; ticket < TICKETS; ++ticket) tables->bin_of_ticket[ticket] = 0;
    float bounce_share = 0.0f, shadow_share = 0.0f;
    int bounce_tickets = 0, shadow_tickets = 0;
    for (int bin = 0; bin < BINS; ++bin) {
        bounce_share += excess_weight(beliefs, bin, even_level(totals)) / totals->excess;
        shadow_share += (1.0f - UNGUIDED_SHARE) * shadow_weight(beliefs[bin], powers[bin]) / totals->shadow +
                        UNGUIDED_SHARE * powers[bin] * generous_cosine(beliefs[bin].w) / totals->faced;
        tables->tickets_of_bin[bin] = give_tickets(tables, bin, bounce_share, 0, &bounce_tickets) |
                                      give_tickets(tables, bin, shadow_share, FIELD_BITS, &shadow_tickets);
    }
}

/// Without `has_earlier`, nothing has been tallied.
kernel void fit_guide(uint cells, uint has_earlier, Guiding guiding, float u_shift, float intensity,
                      global const MapBins* map, global const Lesson* lesson, global const CellTally* tallies,
                      global const Belief* earlier_beliefs, global const CellLight* earlier_lights,
                      global Belief* all_beliefs, global CellLight* lights, global GuideTables* tables) {
    const uint cell = get_global_id(0);
    if (cell >= cells) return;
    const int parent = lesson->parents[cell];
    const float unit = has_earlier ? tally_unit(earlier_lights[parent], guiding.light) : 0.0f;
    global const CellTally* tally = tallies + cell;
    global Belief* beliefs = all_beliefs + cell * BINS;
    for (int bin = 0; bin < BINS; ++bin) {
        const float cosine = facing_cosine(lesson->facings[cell], bin, u_shift);
        beliefs[bin] = (Belief)(has_earlier ? updated(earlier_beliefs[parent * BINS + bin].xyz, tally->bins[bin],
                                                      unit / guiding.light)
                                            : first_belief(cosine),
                                cosine);
    }
    const Totals totals = totals_of(beliefs, map->power);
    fill_tables(tables + cell, beliefs, map->power, &totals);

    // A cell may lie half in the sun, and its other half must not be neglected for that.
    const float steadiness = min(square(totals.lit / totals.shadow), 1.0f);
    const float direct =
        (tally->direct_low + 0x1p32f * tally->direct_high) / (tally->vertices + PRIOR_RAYS) * (unit / TALLY_ONE);
    lights[cell] = (CellLight){totals.bounced * (2.0f * PI / BINS) * guiding.light, direct * steadiness,
                               totals.shadow * intensity * (1.0f / PI) * sqrt(1.03f - steadiness),
                               min(1.1f * totals.excess / (totals.excess + EVEN_SHARE * totals.bounce), 0.8f)};
}
