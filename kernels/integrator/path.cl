// The steps of a path tracer. entry/path.cl runs them in a loop that keeps the lanes busy.
#pragma once
#include "caustics/glint.cl"
#include "integrator/catcher.cl"
#include "integrator/direct_light.cl"
#include "integrator/map_light.cl"

/// Earlier or brighter paths carry too much of the picture, its caustics above all, to be gambled with.
#define BOUNCES_BEFORE_ROULETTE 2
#define ROULETTE_BRIGHTNESS 0.25f

/// Gives new paths what was found apart from them.
INLINE void begin_with_caustics(Path* path, Mask lanes, Vec2 in_pixel, Vec4 caustics) {
    path->radiance = choose(lanes, xyz(caustics), path->radiance);
    path->leaves_glints = lanes ? (to_int(caustics.w) >> glint_cell(in_pixel) & 1) != 0 : path->leaves_glints;
}

/// The light of the map, for `lanes` whose rays hit nothing.
INLINE void add_escaped_light(const Scene* scene, MapTexels map, Path* path, Mask lanes) {
    constant Environment* environment = &scene->settings->environment;
    // Photons share the light texel by texel, so a ray that they bear on must read a single one.
    const Mask narrow = is_sharp(environment, path->pdf);
    const Mask on_floor = has_dome(scene) ? !path->is_spread & (path->ray.direction.y < 0.0f) : NO_LANES;
    const Mask sharp = lanes & (narrow | on_floor) & (HAS_CAUSTICS ? path->merge_rate == 0.0f : ALL_LANES),
               blurred = lanes & !sharp;
    if (any_lane(sharp)) {
        // The other lanes all look one way, lest they wait for texels that nobody wants.
        const Vec3 direction = choose(sharp, direction_in_map(scene, path->ray, !path->is_spread), grey(1.0f));
        const Vec3 radiance = environment_radiance(environment, map, direction);
        add_light(path, HAS_CAUSTICS ? sharp & !(path->leaves_glints & narrow & is_bright(scene, radiance)) : sharp,
                  radiance);
    }
    if (any_lane(blurred)) {
        const Arrival arrival = {path->ray, .facing_weight = path->facing_weight, .texel = path->texel};
        const MapLight light = texel_light(environment, map, path->texel);
        Float share = map_mis_weight(path->pdf, map_pdf(scene, map, arrival));
        if (HAS_CAUSTICS)
            share = (narrow ? 1.0f : share) * left_by_photons(path, scene->settings->caustics.map_probability,
                                                              bright_pdf(scene, light), path->pdf);
        add_light(path, blurred, scale(light.radiance, share));
    }
}

/// Traces the rays of `lanes`, and ends those that hit nothing in the map.
INLINE Hit trace(const Scene* scene, MapTexels map, Path* path, Mask lanes) {
    const Hit hit = next_hit(scene, path, lanes);
    const Mask escaped = lanes & (hit.shape == NO_SHAPE), hidden = map_is_hidden(scene, path);
    end_in_backdrop(scene, path, escaped & hidden, 0.0f);
    add_escaped_light(scene, map, path, escaped & !hidden);
    return hit;
}

INLINE void add_emission(const Scene* scene, MapTexels map, Path* path, Hit hit, const Surface* surface, Mask lanes) {
    const Vec3 outwards = outward_normal(surface);
    const Vec3 emission = emission_at(scene, hit, (SurfacePoint){surface->position, outwards}, lanes);
    lanes &= largest(emission) > 0.0f;
    if (!any_lane(lanes)) return;
    const Float pdf = HAS_AREA_LIGHTS && area_light_count(scene) > 0
                          ? area_light_pdf(scene, map, (Arrival){path->ray, hit, surface->face_normal})
                          : (Float)0.0f;
    const Float share = balance_heuristic(path->pdf, pdf) *
                        left_by_photons(path, scene->settings->caustics.area_light_probability, pdf, path->pdf);
    add_light(path, lanes, scale(emission, share));
}

/// Russian roulette: ends dim paths at random and brightens the survivors to make up for them.
INLINE Mask survive(Path* path) {
    const Float brightness = largest(path->throughput);
    const Mask at_risk = (path->bounces >= BOUNCES_BEFORE_ROULETTE) & (brightness < ROULETTE_BRIGHTNESS);
    if (!any_lane(at_risk)) return brightness > 0.0f;
    const Float probability = at_risk ? brightness * (1.0f / ROULETTE_BRIGHTNESS) : 1.0f;
    path->throughput = scale(path->throughput, 1.0f / probability);
    return (brightness > 0.0f) & (unit_float(bits_for(path, DIMENSION_ROULETTE)) < probability);
}

/// Keeps what it takes to share light with photons and glints.
INLINE void note_scattering(const Scene* scene, Path* path, const Vertex* vertex, BsdfSample next, Mask wide) {
    const Surface* surface = &vertex->surface;
    const Mask has_gathered = path->merge_area > 0.0f;
    path->merge_rate =
        any_lane(has_gathered) ? path->merge_area * photon_density(scene, surface->shape, surface->position) : 0.0f;
    const Mask smooth = next.pdf >= SMOOTH_DENSITY;
    const Mask gathers = wide | gathers_glossily(scene, path, vertex, next.light, next.pdf);
    const Float area = gathers ? merge_area(scene, surface->position) * narrowing(next.pdf) : 0.0f;
    path->merge_area = path->is_spread | smooth ? path->merge_area : area;
    path->leaves_glints &= smooth;
}

/// Gathers the light at the hits of `lanes` and turns their rays. Returns the lanes whose paths go on. The other
/// lanes keep their radiance and alpha, and nothing else.
INLINE Mask scatter(const Scene* scene, MapTexels map, Path* path, Hit hit, Mask lanes) {
    const Mask caught = HAS_CATCHER ? lanes & is_catcher(scene, hit) : NO_LANES;
    const Mask scattering = lanes & !caught & (path->bounces < scene->settings->max_bounces);
    Vertex vertex;
    const Material material = arrive(scene, path, hit, lanes, scattering, &vertex);
    if (HAS_UNLIT) add_light(path, lanes & is_unlit(material_kind(&material)), unlit_radiance(&material));
    if (HAS_EMISSION) add_emission(scene, map, path, hit, &vertex.surface, lanes);
    if (HAS_CATCHER && any_lane(caught)) catch_shadow(scene, map, path, &vertex, &material, caught);

    const Vec2 choices = pair_for(path, DIMENSION_LIGHT_AND_LOBE);
    MapChoice map_choice;
    choose_map_slots(scene, path, &vertex, choices.x, &map_choice);
    const BsdfSample next = bsdf_sample(&vertex.bsdf, pair_for(path, DIMENSION_DIRECTION), choices.y);
    const Ray next_ray = scattered_ray(&vertex, next.light);
    const bool any_rough = any_lane(bsdf_is_rough(&vertex.bsdf));
    const Mask wide = is_wide(path, &vertex, next.light, next.pdf);
    if (HAS_CAUSTICS) note_scattering(scene, path, &vertex, next, wide);
    if (any_rough || (HAS_CAUSTICS && any_lane(path->merge_rate > 0.0f))) {
        // Most bounced rays escape, so their texels are sent for now and arrive while the lights are sampled.
        path->texel = random_texel(&scene->settings->environment, next_ray.direction, bits_for(path, DIMENSION_BLUR));
        send_for_texel(map, path->texel);
    }
    if (any_rough) {
        add_map_light(scene, map, path, &vertex, &map_choice, choices.y);
        add_local_lights(scene, map, path, &vertex);
    }

    path->ray = next_ray;
    depart(path, &vertex, next.light, next.pdf);
    path->throughput = multiply(path->throughput, next.weight);
    path->pdf = next.pdf;
    path->is_spread |= wide;
    const Mask going_on = scattering & survive(path);
    path->bounces += 1;
    return going_on;
}
