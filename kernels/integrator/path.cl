// The walker that lights the picture. entry/path.cl takes its steps in a loop that keeps the lanes busy.
#pragma once
#include "catcher/catcher.cl"
#include "caustics/blurred.cl"
#include "integrator/direct_light.cl"
#include "integrator/escape.cl"
#include "integrator/map_light.cl"
#include "integrator/step.cl"

/// Earlier or brighter paths carry too much of the picture, its caustics above all, to be gambled with.
#define BOUNCES_BEFORE_ROULETTE 2
#define ROULETTE_BRIGHTNESS 0.25f
/// A path that has been guided may be dim because it is on its way to something bright.
#define GUIDED_ROULETTE_BRIGHTNESS (1.0f / 64)

typedef struct {
    Departure left;

    // With a guide:
    Float pixel_light;
    Float survival;  ///< at the latest vertex; 0 where the guide cannot tell
    Float roulette;  ///< a stratified number for that
    Trial trial;
    Branches* branches;
} PathWalker;

/// Gives new paths what was found apart from them.
INLINE void begin_with_caustics(const Scene* scene, Path* path, Mask lanes, Vec2 in_pixel, global const float4* planes,
                                Int row) {
    const Vec4 caustics = gather_row(planes, row);
    for (int own = 0; has_light_sums(scene) && own < scene->light_rows; ++own)
        add_to_light_sums(scene, path->sums_row + own, xyz(gather_row(planes, row + 1 + own)), lanes);
    add_unsorted_light(scene, path, lanes, xyz(caustics));
    const Int bits = bits_as_int(caustics.w);
    path->leaves_glints |= lanes & ((bits >> glint_cell(in_pixel) & 1) != 0);
    if (USES(scene, CAUGHT_GLASS)) path->alpha -= lanes ? bits_as_float(bits & ~GLINT_CELL_BITS) : 0.0f;
}

INLINE void add_emission(const Scene* scene, MapTexels map, Path* path, const Vertex* vertex, Mask lanes) {
    const Surface* surface = &vertex->surface;
    const Vec3 emission =
        emission_at(scene, vertex->hit, (SurfacePoint){surface->position, outward_normal(surface)}, lanes);
    lanes &= (largest(emission) > 0.0f) & emits_to_side(scene, vertex->hit.shape, surface->from_outside);
    if (!any_lane(lanes)) return;
    Arrival arrival = {path->ray, vertex->hit, surface->face_normal, .emission = emission};
    if (USES(scene, CLEAR_WALLS))
        arrival.ray.origin = add_scaled(path->ray.origin, path->ray.direction, -path->passed_distance);
    arrival.hit.distance = whole_distance(path, vertex->hit);
    const Float pdf = USES(scene, AREA_LIGHTS) && scene->settings->light_counts[LIGHT_AREA] > 0
                          ? area_light_pdf(scene, map, arrival)
                          : (Float)0.0f;
    const Float weight =
        balance_heuristic(path->pdf, pdf) * weight_against_photons(scene, path, LIGHT_AREA, pdf, path->pdf);
    add_light(scene, path, lanes, source_of_shape(scene, vertex->hit.shape), carried(path, scale(emission, weight)));
}

/// Shows what is behind a catcher, darkened. Returns the lanes that go on to glass.
INLINE Mask catch_shadow(const Scene* scene, MapTexels map, const PathWalker* walker, Path* path, const Vertex* vertex,
                         Mask lanes) {
    const Shadow shadow = shadow_for(scene, map, path, vertex, lanes);
    const Mask hidden = lanes & map_is_hidden(scene, path), shown = lanes & !hidden;
    end_in_backdrop(scene, path, hidden, shadow.share);
    if (sorts_lobes(scene)) add_to_shadow(scene, path->sums_row, luminance(shadow.share), lanes & is_first_ray(path));
    LightSource source;
    const Vec3 behind = light_of_map(scene, map, &walker->left, path, shown, false, &source);
    add_light(scene, path, shown, source, carried(path, multiply(behind, subtract(grey(1.0f), shadow.share))));
    const Mask onwards = lanes & follows_glass(scene, path) & shadow.meets_glass;
    if (any_lane(onwards)) begin_at_catcher(scene, map, path, &shadow, onwards);
    return onwards;
}

INLINE Mask path_on_hit(const Scene* scene, MapTexels map, PathWalker* walker, Path* path, Hit hit, Mask lanes) {
    const Mask escaped = lanes & (hit.shape == NO_SHAPE), hidden = map_is_hidden(scene, path),
               shown = escaped & !hidden;
    end_in_backdrop(scene, path, escaped & hidden, grey(0.0f));
    LightSource source;
    const Vec3 light = light_of_map(scene, map, &walker->left, path, shown, true, &source);
    add_light(scene, path, shown, source, carried(path, light));
    if (is_learning(scene)) end_trials(scene, &walker->trial, luminance(path->radiance), ALL_LANES, escaped);
    return lanes & !escaped;
}

/// Past a clear wall, light is weighed as it would have been without the wall.
INLINE void resume_past_wall(Path* path, const Path* before, Mask lanes) {
    path->merge_rate = lanes ? before->merge_rate : path->merge_rate;
    path->merges_map = lanes ? before->merges_map : path->merges_map;
    path->catching = lanes ? before->catching : path->catching;
    path->caught_worth = choose(lanes, before->caught_worth, path->caught_worth);
}

INLINE BsdfSample path_on_vertex(const Scene* scene, MapTexels map, PathWalker* walker, Path* path,
                                 const Vertex* vertex, Mask lanes) {
    Guidance guidance;
    if (USES(scene, GUIDING)) guidance = guidance_at(scene, path, vertex, &walker->pixel_light, walker->branches);
    if (HAS_BODIES) lanes &= !vertex->is_inner;
    const Int kind = material_kind(vertex->material);
    if (USES(scene, UNLIT))
        add_light(scene, path, lanes & is_unlit(kind), source_in_group(GROUP_OF_OTHERS),
                  carried(path, unlit_radiance(vertex->material)));
    if (USES(scene, EMISSION)) add_emission(scene, map, path, vertex, lanes);
    const Mask caught = lanes & (kind == MATERIAL_CATCHER);
    const Mask leaves_catcher =
        USES(scene, CATCHER) && any_lane(caught) ? catch_shadow(scene, map, walker, path, vertex, caught) : NO_LANES;

    const Vec2 choices = pair_for(path, DIMENSION_LIGHT_AND_LOBE);
    MapChoice map_choice;
    BsdfSample sample;
    if (USES(scene, GUIDING)) {
        walker->roulette = choices.x;
        walker->survival = guidance.is_wide ? guidance.survival : 0.0f;
        sample = guided_sample(scene, path, vertex, &guidance, choices.y);
    } else {
        choose_map_slots(scene, path, vertex, choices.x, &map_choice);
        sample = sample_vertex(path, vertex, choices.y);
    }
    const Float light_so_far = is_learning(scene) ? take_light(path, guidance.is_wide) : 0.0f;

    const Path before = *path;
    const bool any_rough = any_lane(bsdf_is_rough(&vertex->bsdf));
    if (USES(scene, CAUGHT_GLASS)) meet_glass(path, vertex);
    if (USES(scene, CAUSTICS)) note_merge_ends(scene, path, vertex, &sample);
    if (USES(scene, CAUSTICS) && uses_bodies(scene)) merge_after_walk(scene, map, path, vertex);
    if (crosses_panes(scene))
        path->crossings = count_crossing(scene, path->crossings, vertex->hit.shape, &sample, sample.pdf);
    if (any_rough || (USES(scene, CAUSTICS) && any_lane(path->merge_rate > 0.0f)) ||
        (crosses_panes(scene) && any_lane(path->crossings > 0)))
        choose_texel(scene, map, &walker->left, path, vertex, &sample);
    if (any_rough) {
        if (USES(scene, GUIDING))
            add_guided_map_light(scene, map, path, vertex, &guidance);
        else
            add_map_light(scene, map, path, vertex, &map_choice, choices.y);
        add_local_lights(scene, map, path, vertex);
        resume_past_wall(path, &before, passes_straight(&sample));
        note_departure(scene, map, &walker->left, path, vertex, &sample, &map_choice.facing, &guidance);
    }
    note_first_lobe(scene, path, &vertex->bsdf, &sample, leaves_catcher);
    if (is_learning(scene)) learn_at_vertex(scene, &walker->trial, path, vertex, &guidance, &sample, light_so_far);
    if (USES(scene, CAUGHT_GLASS)) {
        sample.weight = choose(leaves_catcher, grey(1.0f), sample.weight);
        path->catching = leaves_catcher ? STRAIGHT_FROM_CATCHER : path->catching;
    }
    path->is_spread |= spreads(scene, path, vertex, &sample);
    return sample;
}

INLINE Mask path_goes_on(const Scene* scene, PathWalker* walker, Path* path, Mask lanes) {
    const Mask was_guided = USES(scene, GUIDING) ? path->is_spread : NO_LANES;
    const Float brightness = largest(path->throughput) *
                             (was_guided ? (Float)(1.0f / GUIDED_ROULETTE_BRIGHTNESS) : 1.0f / ROULETTE_BRIGHTNESS);
    Float probability = path->bounces >= BOUNCES_BEFORE_ROULETTE ? lesser(brightness, 1.0f) : 1.0f;
    if (crosses_panes(scene)) probability = path->crossings > 0 ? 1.0f : probability;  // it is all but in the map
    const Mask is_judged = USES(scene, GUIDING) ? walker->survival > 0.0f : NO_LANES;
    probability = is_judged ? walker->survival : probability;
    if (!any_lane(probability < 1.0f)) return lanes;
    const Mask survivors = survives(
        path, probability, USES(scene, GUIDING) ? walker->roulette : unit_float(bits_for(path, DIMENSION_ROULETTE)));
    // A bounce that is not made says nothing of its direction.
    if (is_learning(scene)) walker->trial.cell = is_judged & lanes & !survivors ? NO_TRIAL : walker->trial.cell;
    return lanes & survivors;
}

DEFINE_WALK(path, PathWalker, true)
