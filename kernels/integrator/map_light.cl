// Next-event estimation for the map: asks it for a direction, and looks whether the surface sees it.
#pragma once
#include "catcher/shadow.cl"
#include "caustics/weights.cl"
#include "integrator/media.cl"
#include "light/map.cl"
#include "sampling/mis.cl"

/// Through a tree a shadow ray costs far more than a look at the map, so it is spent on the best of several directions
/// (Talbot et al., "Importance Resampling for Global Illumination", 2005).
#define MOST_CANDIDATES (HAS_TREE ? 4 : 1)

INLINE int map_candidates(const Scene* scene) { return USES(scene, TREE) ? MOST_CANDIDATES : 1; }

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

/// That of the BSDF's own sample.
INLINE Float map_mis_weight(const Scene* scene, Float bsdf_pdf, Float map_pdf) {
    return balance_heuristic(bsdf_pdf, map_candidates(scene) * map_pdf);
}

/// Light that arrives unless something is in the way.
typedef struct {
    Vec3 direction;
    Vec3 light;
    Float against_photons;  ///< a further weight, where it does not come through a shadow catcher
    TexelAddress texel;
} Candidate;

REUSED Candidate map_candidate(const Scene* scene, MapTexels map, const Path* path, const Vertex* vertex, Facing facing,
                               MapSample sample) {
    constant Environment* environment = &scene->settings->environment;
    const Vec3 to_light = to_frame(vertex->frame, sample.direction);
    const BsdfEval eval = bsdf_evaluate(&vertex->bsdf, to_light);
    const LightSample light = map_sample_from(scene, map, receiver_at(vertex), facing, sample, 0);
    const Float against_photons = weight_against_photons(scene, path, LIGHT_MAP, light.photon_pdf, eval.pdf);
    const Float weight = (1.0f - map_mis_weight(scene, eval.pdf, light.pdf)) *
                         (USES(scene, CATCHER) ? (Float)1.0f : against_photons) *
                         lit_fraction(scene, path, vertex, to_light, eval);
    const Vec3 scattered = multiply(eval.value, scale(light.radiance, weight * sample.solid_angle));
    // The BSDF's own sample alone finds a sharp image of the map, and the floor of a dome.
    Mask counts = (eval.pdf > 0.0f) & !is_sharp(environment, eval.pdf);
    if (has_dome(scene))
        counts &= path->is_spread | (scattering_width(eval.pdf) == WIDTH_WIDE) | (sample.direction.y >= 0.0f);
    return (Candidate){sample.direction, choose(counts, scattered, grey(0.0f)), against_photons, sample.texel};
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
        candidates[i] = map_candidate(scene, map, path, vertex, choice->facing, samples[i]);
    // Most of a mesh's noise is in the direct light on the first rough surface, so that traces all but the faintest.
    const Float rays = path->is_spread ? 1.0f : (Float)(USES(scene, MESHES) ? 5.0f : 1.0f);
    const bool is_single = map_candidates(scene) == 1;
    Int kept = is_single ? (largest(candidates[0].light) > 0.0f ? (Int)1 : 0) : thin_out(candidates, rays, u);
    for (; any_lane(kept != 0); kept &= kept - 1) {
        const Candidate next = is_single ? candidates[0] : first_of_kept(candidates, kept);
        LightSample sample = {
            leave_towards(&vertex->surface, next.direction, alpha_seed_for(path, DIMENSION_SHADOW_ALPHA)), next.light,
            .most_walls = bounces_left(scene, path)};
        pass_outranked(vertex, &sample.ray);
        Mask seen = map_is_seen(scene, &sample, kept != 0);
        if (USES(scene, CATCHER)) {
            // A catcher shows the map, darkened by its shadow.
            const Mask caught = (kept != 0) & !seen & is_catcher(scene, sample.hit);
            Vec3 left = grey(next.against_photons);
            if (any_lane(caught)) {
                const Shadow shadow =
                    shadow_at(scene, map, path->sampler, path->bounces + 1, sample.ray, sample.hit, NO_LANES, caught);
                left = choose(caught, subtract(grey(1.0f), shadow.share), left);
            }
            sample.radiance = multiply(sample.radiance, left);
            seen |= caught;
        }
        add_light(scene, path, seen, source_in_texel(next.texel), carried(path, sample.radiance));
        if (is_single) break;
    }
}
