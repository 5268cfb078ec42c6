// The steps of a path tracer. entry/path.cl runs them in a loop that keeps the lanes busy.
#pragma once
#include "integrator/catcher.cl"
#include "integrator/direct_light.cl"

/// Earlier bounces carry too much of the picture to be gambled with.
#define BOUNCES_BEFORE_ROULETTE 2

/// Traces the rays of `lanes`, and adds the map's light to those that hit nothing. Most bounced rays do, so with
/// `likely_to_escape` the texels are sent for first and arrive while the rays are traced.
INLINE Hit trace(const Scene* scene, MapTexels map, Path* path, Mask lanes, bool likely_to_escape) {
    constant Environment* environment = &scene->settings->environment;
    const bool look_early = LANES > 1 && likely_to_escape;
    MapLookup lookup;
    // Idle lanes all look one way, lest they push texels that are wanted out of the cache.
    if (look_early) lookup = environment_lookup(environment, map, choose(lanes, path->ray.direction, grey(1.0f)));
    path->ray.dice = roll_dice(path, DIMENSION_DICE);
    const Hit hit = nearest_hit(&scene->shapes, path->ray, lanes);
    const Mask escaped = lanes & (hit.shape == NO_SHAPE), hidden = map_is_hidden(scene, path), lit = escaped & !hidden;
    path->alpha = escaped & hidden ? (Float)0.0f : path->alpha;
    if (any_lane(lit)) {
        if (!look_early) lookup = environment_lookup(environment, map, path->ray.direction);
        const MapLight light = environment_light(environment, map, lookup);
        const Float importance = environment_importance(environment, path->facing_weight, path->ray.direction, light);
        add_light(path, lit, scale(light.radiance, material_share(path->density, importance)));
    }
    return hit;
}

INLINE void add_emission(const Scene* scene, Path* path, Hit hit, const Surface* surface, Mask lanes) {
    const Vec3 emission = emission_at(scene, hit, lanes);
    lanes &= largest(emission) > 0.0f;
    if (!any_lane(lanes)) return;
    const Float density =
        HAS_LAMPS ? lamp_density(scene->lamps, &scene->shapes, path->ray, hit, surface->face_normal) : (Float)0.0f;
    add_light(path, lanes, scale(emission, material_share(path->density, density)));
}

/// Russian roulette: ends dim paths at random and brightens the survivors to make up for them.
INLINE Mask survive(Path* path) {
    const Float brightness = largest(path->throughput);
    const Mask at_risk = (path->bounces >= BOUNCES_BEFORE_ROULETTE) & (brightness < 1.0f);
    if (!any_lane(at_risk)) return brightness > 0.0f;
    const Float odds = at_risk ? sqrt(brightness) : 1.0f;
    path->throughput = scale(path->throughput, 1.0f / odds);
    return (brightness > 0.0f) & (unit_float(bits_for(path, DIMENSION_ROULETTE)) < odds);
}

/// Gathers the light at the hits of `lanes` and turns their rays. Returns the lanes whose paths go on. The other
/// lanes keep their radiance and alpha, and nothing else.
INLINE Mask scatter(const Scene* scene, MapTexels map, Path* path, Hit hit, Mask lanes) {
    const Mask caught = HAS_CATCHER ? lanes & is_catcher(scene, hit) : NO_LANES;
    const Mask scattering = lanes & !caught & (path->bounces < scene->settings->max_bounces);
    Vertex vertex;
    begin_vertex(scene, path->ray, hit, lanes, scattering, &vertex);
    if (HAS_EMISSION) add_emission(scene, path, hit, &vertex.surface, lanes);
    if (HAS_CATCHER && any_lane(caught)) catch_shadow(scene, map, path, &vertex, caught);

    const Vec2 choices = pair_for(path, DIMENSION_LIGHT_AND_LOBE);
    const Facing facing = face_map(scene, &vertex, choices.x);
    const Scattering next = bsdf_sample(&vertex.bsdf, pair_for(path, DIMENSION_DIRECTION), choices.y);
    if (any_lane(bsdf_is_rough(&vertex.bsdf))) {
        add_map_light(scene, map, path, &vertex, facing, choices.x);
        if (HAS_LAMPS) add_lamp_light(scene, path, &vertex);
    }

    path->ray = scattered_ray(&vertex, next.light);
    path->throughput = multiply(path->throughput, next.weight);
    path->density = next.density;
    const Mask going_on = scattering & survive(path);
    path->bounces += 1;
    return going_on;
}

/// A finished path's colour. The clamp keeps its hue.
INLINE Vec3 sample_color(const Scene* scene, const Path* path) {
    const float clamp = scene->settings->clamp;
    if (clamp == 0.0f) return path->radiance;
    return scale(path->radiance, clamp / greater(largest(path->radiance), clamp));
}
