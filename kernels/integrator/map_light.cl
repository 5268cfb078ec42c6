// Next-event estimation for the map: asks it for a direction, and looks whether the surface sees it.
#pragma once
#include "integrator/travel.cl"
#include "light/map.cl"
#include "sampling/mis.cl"

/// Through a tree a shadow ray costs far more than a look at the map, so it is spent on the best of several directions
/// (Talbot et al., "Importance Resampling for Global Illumination", 2005).
#define MAP_CANDIDATES (HAS_TREE ? 4 : 1)

typedef struct {
    Facing facing;
    SlotChoice slots[MAP_CANDIDATES];
    UInt bits[MAP_CANDIDATES];
} MapChoice;

/// The first half of `add_map_light`. It sends for the slots, so work done before the second half hides the wait.
INLINE void choose_map_slots(const Scene* scene, const Path* path, const Vertex* vertex, Float u, MapChoice* choice) {
    choice->facing = map_facing(scene, receiver_at(vertex));
    for (int i = 0; i < MAP_CANDIDATES; ++i) {
        // Each candidate has its own share of the runs. Dropping digits first keeps the sum exact, and below 1.
        const Float place = to_float(to_int(u * (0x1p24f / MAP_CANDIDATES))) * 0x1p-24f + (float)i / MAP_CANDIDATES;
        choice->bits[i] = i == 0 ? bits_for(path, DIMENSION_JITTER) : hash(choice->bits[i - 1]);
        choice->slots[i] =
            pick_slot(scene->map_tables, choice->facing, MAP_CANDIDATES == 1 ? u : place, choice->bits[i]);
    }
}

/// The share of the map's light from a direction that falls to the material's own sample.
INLINE Float share_of_map(Float material_density, Float map_density) {
    return material_share(material_density, MAP_CANDIDATES * map_density);
}

/// Light that arrives unless something is in the way.
typedef struct {
    Vec3 direction;
    Vec3 light;
} Candidate;

INLINE Candidate map_candidate(const Scene* scene, MapTexels map, const Path* path, const Vertex* vertex, Facing facing,
                               MapSample sample) {
    constant Environment* environment = &scene->settings->environment;
    const Response response = bsdf_evaluate(&vertex->bsdf, to_frame(vertex->frame, sample.direction));
    const LightSample light = map_sample_from(scene, map, receiver_at(vertex), facing, sample, 0);
    const Float share =
        (1.0f - share_of_map(response.density, light.density)) *
        left_by_photons(path, scene->settings->caustics.map_odds, light.photon_density, response.density);
    const Vec3 scattered = multiply(response.value, scale(light.radiance, share * sample.solid_angle));
    const Mask counts = (response.density > 0.0f) & !is_sharp(environment, response.density);
    return (Candidate){sample.direction, choose(counts, scattered, grey(0.0f))};
}

/// Picks one with odds by its brightness, and scales it to stand for their mean.
INLINE Candidate resample(const Candidate candidates[MAP_CANDIDATES], Float u) {
    if (MAP_CANDIDATES == 1) return candidates[0];
    Float total = 0.0f;
#pragma unroll
    for (int i = 0; i < MAP_CANDIDATES; ++i) total += largest(candidates[i].light);
    Candidate picked = candidates[0];
    Float before = 0.0f;
#pragma unroll
    for (int i = 1; i < MAP_CANDIDATES; ++i) {
        before += largest(candidates[i - 1].light);
        const Mask reached = (u * total >= before) & (largest(candidates[i].light) > 0.0f);
        picked = (Candidate){choose(reached, candidates[i].direction, picked.direction),
                             choose(reached, candidates[i].light, picked.light)};
    }
    picked.light = scale(picked.light, total * (1.0f / MAP_CANDIDATES) / greater(largest(picked.light), FLT_MIN));
    return picked;
}

INLINE void add_map_light(const Scene* scene, MapTexels map, Path* path, const Vertex* vertex, const MapChoice* choice,
                          Float u) {
    constant Environment* environment = &scene->settings->environment;
    if (environment->sampled_rows == 0) return;
    path->facing_weight = choice->facing.weight;
    MapSample samples[MAP_CANDIDATES];
    for (int i = 0; i < MAP_CANDIDATES; ++i) {
        samples[i] = environment_sample(environment, scene->map_tables, choice->slots[i], choice->bits[i]);
        send_for_texel(map, samples[i].texel);
    }
    Candidate candidates[MAP_CANDIDATES];
    for (int i = 0; i < MAP_CANDIDATES; ++i)
        candidates[i] = map_candidate(scene, map, path, vertex, choice->facing, samples[i]);
    const Candidate picked = resample(candidates, u);

    const Mask lit = largest(picked.light) > 0.0f;
    if (!any_lane(lit)) return;
    LightSample shadow = {leave_towards(&vertex->surface, picked.direction, roll_dice(path, DIMENSION_SHADOW_DICE))};
    pass_outranked(vertex, &shadow.ray);
    add_light(path, map_is_seen(scene, &shadow, lit), picked.light);
}
