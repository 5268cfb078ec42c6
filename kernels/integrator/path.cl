// The walker that lights the picture. entry/path.cl takes its steps in a loop that keeps the lanes busy.
#pragma once
#include "catcher/catcher.cl"
#include "caustics/glint.cl"
#include "integrator/direct_light.cl"
#include "integrator/map_light.cl"
#include "integrator/step.cl"

/// Earlier or brighter paths carry too much of the picture, its caustics above all, to be gambled with.
#define BOUNCES_BEFORE_ROULETTE 2
#define ROULETTE_BRIGHTNESS 0.25f

/// What a bounced ray needs if it escapes.
typedef struct {
    Vec4 facing_weight;  ///< with which the map was sampled where the ray left
    TexelAddress texel;  ///< that it reads, unless it is sharp
} PathWalker;

/// Gives new paths what was found apart from them.
INLINE void begin_with_caustics(const Scene* scene, Path* path, Mask lanes, Vec2 in_pixel, global const float4* planes,
                                Int row) {
    const Vec4 caustics = gather_row(planes, row);
    for (int group = 0; sorts_light(scene) && group < scene->light_groups; ++group)
        add_to_light_sums(scene, path->sums_row + group, xyz(gather_row(planes, row + 1 + group)), lanes);
    add_unsorted_light(scene, path, lanes, xyz(caustics));
    const Int bits = bits_as_int(caustics.w);
    path->leaves_glints |= lanes & ((bits >> glint_cell(in_pixel) & 1) != 0);
    if (USES(scene, CAUGHT_GLASS)) path->alpha -= lanes ? bits_as_float(bits & ~GLINT_CELL_BITS) : 0.0f;
}

/// What a ray finds in the map, with its MIS weight. No photon comes through a catcher, and no glint is looked for
/// there, so only a ray that has `escaped` leaves any light to those.
REUSED Vec3 light_of_map(const Scene* scene, MapTexels map, const PathWalker* walker, const Path* path, Mask lanes,
                         bool escaped, LightSource* source) {
    constant Environment* environment = &scene->settings->environment;
    const bool shares = USES(scene, CAUSTICS) && escaped;
    // Photons are weighed texel by texel, so a ray that they bear on must read a single one.
    const Mask narrow = is_sharp(environment, path->pdf);
    const Mask on_floor = has_dome(scene) ? !path->is_spread & (path->ray.direction.y < 0.0f) : NO_LANES;
    const Mask sharp =
                   lanes & (narrow | on_floor) & (shares ? merge_rate_for(scene, path, LIGHT_MAP) == 0.0f : ALL_LANES),
               blurred = lanes & !sharp;
    *source = (LightSource){(Int)GROUP_OF_MAP, sharp, grey(1.0f), walker->texel};
    Vec3 found = grey(0.0f);
    if (any_lane(sharp)) {
        // The other lanes all look one way, lest they wait for texels that nobody wants.
        source->direction = choose(sharp, direction_in_map(scene, path->ray, !path->is_spread), grey(1.0f));
        const Vec3 radiance = sharp_radiance(scene, map, source->direction);
        const Mask is_glint = shares ? path->leaves_glints & narrow & is_bright(scene, radiance) : NO_LANES;
        found = choose(is_glint, found, radiance);
    }
    if (any_lane(blurred)) {
        const Arrival arrival = {path->ray, .facing_weight = walker->facing_weight, .texel = walker->texel};
        const MapLight light = texel_light(environment, map, walker->texel);
        Float weight = map_mis_weight(scene, path->pdf, map_pdf(scene, map, arrival));
        if (shares)
            weight = (narrow ? 1.0f : weight) *
                     weight_against_photons(scene, path, LIGHT_MAP, bright_pdf(scene, light), path->pdf);
        found = choose(blurred, scale(light.radiance, weight), found);
    }
    return found;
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
    LightSource source;
    const Vec3 behind = light_of_map(scene, map, walker, path, shown, false, &source);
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
    const Vec3 light = light_of_map(scene, map, walker, path, shown, true, &source);
    add_light(scene, path, shown, source, carried(path, light));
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
    choose_map_slots(scene, path, vertex, choices.x, &map_choice);
    BsdfSample sample = sample_vertex(path, vertex, choices.y);
    const Path before = *path;
    const bool any_rough = any_lane(bsdf_is_rough(&vertex->bsdf));
    if (USES(scene, CAUGHT_GLASS)) meet_glass(path, vertex);
    if (USES(scene, CAUSTICS)) note_merge_ends(scene, path, vertex, &sample);
    if (any_rough || (USES(scene, CAUSTICS) && any_lane(path->merge_rate > 0.0f))) {
        // Most bounced rays escape, so their texels are sent for now and arrive while the lights are sampled.
        walker->texel = random_texel(&scene->settings->environment, from_frame(vertex->frame, sample.light),
                                     bits_for(path, DIMENSION_BLUR));
        send_for_texel(map, walker->texel);
    }
    if (any_rough) {
        const Mask passes = passes_straight(&sample);
        const Vec4 kept = walker->facing_weight, own = map_choice.facing.weight;
        if (scene->settings->environment.sampled_rows != 0)
            walker->facing_weight = (Vec4){passes ? kept.x : own.x, passes ? kept.y : own.y, passes ? kept.z : own.z,
                                           passes ? kept.w : own.w};
        add_map_light(scene, map, path, vertex, &map_choice, choices.y);
        add_local_lights(scene, map, path, vertex);
        resume_past_wall(path, &before, passes);
    }
    if (USES(scene, CAUGHT_GLASS)) {
        sample.weight = choose(leaves_catcher, grey(1.0f), sample.weight);
        path->catching = leaves_catcher ? STRAIGHT_FROM_CATCHER : path->catching;
    }
    path->is_spread |= spreads(scene, path, vertex, &sample);
    return sample;
}

INLINE Mask path_goes_on(PathWalker* walker, Path* path, Mask lanes) {
    const Float brightness = largest(path->throughput);
    const Mask at_risk = (path->bounces >= BOUNCES_BEFORE_ROULETTE) & (brightness < ROULETTE_BRIGHTNESS);
    if (!any_lane(at_risk)) return lanes;
    return lanes & survives(path, at_risk ? brightness * (1.0f / ROULETTE_BRIGHTNESS) : 1.0f,
                            bits_for(path, DIMENSION_ROULETTE));
}

DEFINE_WALK(path, PathWalker)
