// The walker that lights the picture. entry/path.cl takes its steps in a loop that keeps the lanes busy.
#pragma once
#include "caustics/glint.cl"
#include "integrator/catcher.cl"
#include "integrator/direct_light.cl"
#include "integrator/map_light.cl"
#include "integrator/step.cl"

/// Earlier or brighter paths carry too much of the picture, its caustics above all, to be gambled with.
#define BOUNCES_BEFORE_ROULETTE 2
#define ROULETTE_BRIGHTNESS 0.25f

/// What a bounced ray needs if it escapes.
struct Walker {
    Vec4 facing_weight;  ///< with which the map was sampled where the ray left
    TexelAddress texel;  ///< that it reads, unless it is sharp
};

/// Gives new paths what was found apart from them.
INLINE void begin_with_caustics(Path* path, Mask lanes, Vec2 in_pixel, Vec4 caustics) {
    add_light(path, lanes, SOURCE_CAUSTICS, xyz(caustics));
    path->leaves_glints |= lanes & ((to_int(caustics.w) >> glint_cell(in_pixel) & 1) != 0);
}

/// The light of the map, for `lanes` whose rays hit nothing.
INLINE void add_escaped_light(const Scene* scene, MapTexels map, const Walker* walker, Path* path, Mask lanes) {
    constant Environment* environment = &scene->settings->environment;
    // Photons are weighed texel by texel, so a ray that they bear on must read a single one.
    const Mask narrow = is_sharp(environment, path->pdf);
    const Mask on_floor = has_dome(scene) ? !path->is_spread & (path->ray.direction.y < 0.0f) : NO_LANES;
    const Mask sharp = lanes & (narrow | on_floor) & (HAS_CAUSTICS ? path->merge_rate == 0.0f : ALL_LANES),
               blurred = lanes & !sharp;
    if (any_lane(sharp)) {
        // The other lanes all look one way, lest they wait for texels that nobody wants.
        const Vec3 direction = choose(sharp, direction_in_map(scene, path->ray, !path->is_spread), grey(1.0f));
        const Vec3 radiance = environment_radiance(environment, map, direction);
        const Mask is_glint = HAS_CAUSTICS ? path->leaves_glints & narrow & is_bright(scene, radiance) : NO_LANES;
        add_light(path, sharp & !is_glint, LIGHT_MAP, carried(path, radiance));
    }
    if (any_lane(blurred)) {
        const Arrival arrival = {path->ray, .facing_weight = walker->facing_weight, .texel = walker->texel};
        const MapLight light = texel_light(environment, map, walker->texel);
        Float weight = map_mis_weight(path->pdf, map_pdf(scene, map, arrival));
        if (HAS_CAUSTICS)
            weight = (narrow ? 1.0f : weight) *
                     weight_against_photons(scene, path, LIGHT_MAP, bright_pdf(scene, light), path->pdf);
        add_light(path, blurred, LIGHT_MAP, carried(path, scale(light.radiance, weight)));
    }
}

INLINE void add_emission(const Scene* scene, MapTexels map, Path* path, const Vertex* vertex, Mask lanes) {
    const Surface* surface = &vertex->surface;
    const Vec3 emission =
        emission_at(scene, vertex->hit, (SurfacePoint){surface->position, outward_normal(surface)}, lanes);
    lanes &= largest(emission) > 0.0f;
    if (!any_lane(lanes)) return;
    const Float pdf = HAS_AREA_LIGHTS && scene->settings->light_counts[LIGHT_AREA] > 0
                          ? area_light_pdf(scene, map, (Arrival){path->ray, vertex->hit, surface->face_normal})
                          : (Float)0.0f;
    const Float weight =
        balance_heuristic(path->pdf, pdf) * weight_against_photons(scene, path, LIGHT_AREA, pdf, path->pdf);
    add_light(path, lanes, LIGHT_AREA, carried(path, scale(emission, weight)));
}

INLINE Mask on_hit(const Scene* scene, MapTexels map, Walker* walker, Path* path, Hit hit, Mask lanes) {
    const Mask escaped = lanes & (hit.shape == NO_SHAPE), hidden = map_is_hidden(scene, path);
    end_in_backdrop(scene, path, escaped & hidden, 0.0f);
    add_escaped_light(scene, map, walker, path, escaped & !hidden);
    return lanes & !escaped;
}

INLINE BsdfSample on_vertex(const Scene* scene, MapTexels map, Walker* walker, Path* path, const Vertex* vertex,
                            Mask lanes) {
    const Int kind = material_kind(vertex->material);
    if (HAS_UNLIT)
        add_light(path, lanes & is_unlit(kind), SOURCE_UNLIT, carried(path, unlit_radiance(vertex->material)));
    if (HAS_EMISSION) add_emission(scene, map, path, vertex, lanes);
    const Mask caught = lanes & (kind == MATERIAL_CATCHER);
    if (HAS_CATCHER && any_lane(caught)) catch_shadow(scene, map, path, vertex, caught);

    const Vec2 choices = pair_for(path, DIMENSION_LIGHT_AND_LOBE);
    MapChoice map_choice;
    choose_map_slots(scene, path, vertex, choices.x, &map_choice);
    const BsdfSample sample = sample_vertex(path, vertex, choices.y);
    const bool any_rough = any_lane(bsdf_is_rough(&vertex->bsdf));
    if (HAS_CAUSTICS) note_merge_ends(scene, path, vertex, &sample);
    if (any_rough || (HAS_CAUSTICS && any_lane(path->merge_rate > 0.0f))) {
        // Most bounced rays escape, so their texels are sent for now and arrive while the lights are sampled.
        walker->texel = random_texel(&scene->settings->environment, from_frame(vertex->frame, sample.light),
                                     bits_for(path, DIMENSION_BLUR));
        send_for_texel(map, walker->texel);
    }
    if (any_rough) {
        if (scene->settings->environment.sampled_rows != 0) walker->facing_weight = map_choice.facing.weight;
        add_map_light(scene, map, path, vertex, &map_choice, choices.y);
        add_local_lights(scene, map, path, vertex);
    }
    path->is_spread |= spreads(path, vertex, &sample);
    return sample;
}

INLINE Mask goes_on(Walker* walker, Path* path, Mask lanes) {
    const Float brightness = largest(path->throughput);
    const Mask at_risk = (path->bounces >= BOUNCES_BEFORE_ROULETTE) & (brightness < ROULETTE_BRIGHTNESS);
    if (!any_lane(at_risk)) return lanes;
    return lanes & survives(path, at_risk ? brightness * (1.0f / ROULETTE_BRIGHTNESS) : 1.0f);
}
