// Next-event estimation for the map: picks the directions of a vertex's shadow rays, with a guide or without.
#pragma once
#include "guiding/learning.cl"
#include "integrator/map_ray.cl"

typedef struct {
    Facing facing;
    SlotChoice slots[MOST_CANDIDATES];
    UInt bits[MOST_CANDIDATES];
} MapChoice;

/// The first half of `add_map_light`. It sends for the slots, so work done before the second half hides the wait.
INLINE void choose_map_slots(const Scene* scene, const Path* path, const Vertex* vertex, Float u, MapChoice* choice) {
    choice->facing = map_facing(scene, receiver_at(vertex));
    for (int i = 0; i < map_candidates(scene); ++i) {
        // Each candidate has its own share of the runs. Dropping digits first keeps the sum exact, and below 1.
        const Float place =
            to_float(to_int(u * (0x1p24f / map_candidates(scene)))) * 0x1p-24f + (float)i / map_candidates(scene);
        choice->bits[i] = i == 0 ? bits_for(path, DIMENSION_JITTER) : hash(choice->bits[i - 1]);
        choice->slots[i] = pick_slot(scene->map_tables, map_slots(scene), choice->facing,
                                     map_candidates(scene) == 1 ? u : place, choice->bits[i]);
    }
}

/// Keeps about `rays` candidates, the brighter the likelier, and scales them to stand for the mean of all. Returns a
/// bit for each that it kept.
INLINE Int thin_out(Candidate candidates[MOST_CANDIDATES], Float rays, Float u) {
    Float total = 0.0f;
#pragma unroll
    for (int i = 0; i < MOST_CANDIDATES; ++i) total += largest(candidates[i].light);
    const Float per_light = rays / greater(total, 1e-30f);
    // Evenly spaced picks along the probabilities keep the count steady (Madow's systematic sampling).
    Int kept = 0;
#pragma unroll
    for (int i = 0; i < MOST_CANDIDATES; ++i) {
        const Float probability = lesser(largest(candidates[i].light) * per_light, 1.0f);
        const Mask keeps = u < probability;
        u += (keeps ? (Float)1.0f : 0.0f) - probability;
        kept |= keeps ? (Int)(1 << i) : 0;
        candidates[i].light = scale(candidates[i].light, (1.0f / MOST_CANDIDATES) / probability);
    }
    return kept;
}

INLINE Candidate first_of_kept(const Candidate candidates[MOST_CANDIDATES], Int kept) {
    Candidate first = candidates[MOST_CANDIDATES - 1];
#pragma unroll
    for (int i = MOST_CANDIDATES - 2; i >= 0; --i) {
        const Mask is_kept = (kept & 1 << i) != 0;
        first = (Candidate){choose(is_kept, candidates[i].direction, first.direction),
                            choose(is_kept, candidates[i].light, first.light),
                            is_kept ? candidates[i].against_photons : first.against_photons,
                            is_kept ? candidates[i].texel : first.texel};
    }
    return first;
}

INLINE void add_map_light(const Scene* scene, MapTexels map, Path* path, const Vertex* vertex, const MapChoice* choice,
                          Float u) {
    constant Environment* environment = &scene->settings->environment;
    if (environment->sampled_rows == 0) return;

    MapSample samples[MOST_CANDIDATES];
    for (int i = 0; i < map_candidates(scene); ++i) {
        samples[i] = environment_sample(environment, scene->map_tables, choice->slots[i], choice->bits[i]);
        send_for_texel(map, samples[i].texel);
    }
    Candidate candidates[MOST_CANDIDATES];
    for (int i = 0; i < map_candidates(scene); ++i)
        candidates[i] = map_candidate(scene, map, path, vertex, choice->facing, 0, samples[i]);
    // Most of a mesh's noise is in the direct light on the first rough surface, so that traces all but the faintest.
    const Float rays = path->is_spread ? 1.0f : (Float)(USES(scene, MESHES) ? 5.0f : 1.0f);
    const bool is_single = map_candidates(scene) == 1;
    Int kept = is_single ? (largest(candidates[0].light) > 0.0f ? (Int)1 : 0) : thin_out(candidates, rays, u);
    for (; any_lane(kept != 0); kept &= kept - 1) {
        const Candidate next = is_single ? candidates[0] : first_of_kept(candidates, kept);
        add_if_seen(scene, map, path, vertex, &next, kept != 0);
        if (is_single) break;
    }
}

/// In place of that: as many rays as the guide asks for, evenly spaced among its tickets.
INLINE void add_guided_map_light(const Scene* scene, MapTexels map, Path* path, const Vertex* vertex,
                                 const Guidance* guidance) {
    Float u = pair_for(path, DIMENSION_JITTER).x;
    UInt bits = bits_for(path, DIMENSION_JITTER);
    const Mask rough = bsdf_is_rough(&vertex->bsdf);
    for (Mask lanes; lanes = rough & (u < guidance->shadow_rays), any_lane(lanes); u += 1.0f) {
        Int bin;
        const MapSample sample = guided_map_sample(scene, guidance, u / guidance->shadow_rays, bits, &bin);
        const Candidate candidate = map_candidate(scene, map, path, vertex, (Facing){0}, guidance, sample);
        const Mask is_lit = lanes & (largest(candidate.light) > 0.0f);
        const Float seen = any_lane(is_lit) ? add_if_seen(scene, map, path, vertex, &candidate, is_lit) : 0.0f;
        if (is_learning(scene))
            tally_sight(scene, guidance->place, bin, seen * dot3(sample.direction, vertex->frame.normal), lanes);
        bits = hash(bits);
    }
}
