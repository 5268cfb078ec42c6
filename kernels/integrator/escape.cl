// What a bounced ray finds if it escapes to the map, and what it has to know for that of the surface that it left.
#pragma once
#include "caustics/glint.cl"
#include "integrator/map_ray.cl"

typedef struct {
    TexelAddress texel;  ///< that the ray reads, unless it is sharp
    Vec4 facing_weight;  ///< with which the map was sampled there
    Float shadow_odds;   ///< in place of that, with a guide

    // How it left the last rough surface, and its MIS weight if it only crosses panes from there.
    Vec3 first_direction;
    TexelAddress first_texel;
    Float crossing_weight;
} Departure;

/// Most bounced rays escape, so their texels are sent for early, and arrive while the lights are sampled.
INLINE void choose_texel(const Scene* scene, MapTexels map, Departure* left, const Path* path, const Vertex* vertex,
                         const BsdfSample* sample) {
    const TexelAddress texel = random_texel(&scene->settings->environment, from_frame(vertex->frame, sample->light),
                                            bits_for(path, DIMENSION_BLUR));
    left->texel = passes_straight(sample) ? left->texel : texel;
    send_for_texel(map, left->texel);
}

/// The MIS weight of a bounce that was drawn with `pdf`.
INLINE Float weight_against_shadow_rays(const Scene* scene, const Departure* left, Vec3 direction, Float pdf,
                                        MapLight light) {
    if (USES(scene, GUIDING)) return guided_mis_weight(scene, left->shadow_odds, light.radiance);
    return map_mis_weight(scene, pdf, environment_importance(left->facing_weight, direction, light));
}

/// For rough surfaces, once they have their texels. `guidance` or else `facing` says how their shadow rays were drawn.
INLINE void note_departure(const Scene* scene, MapTexels map, Departure* left, Path* path, const Vertex* vertex,
                           const BsdfSample* sample, const Facing* facing, const Guidance* guidance) {
    const Mask passes = passes_straight(sample);
    const Vec3 direction = from_frame(vertex->frame, sample->light);
    if (USES(scene, GUIDING)) {
        const Float odds = shadow_odds(scene, guidance, left->texel, direction, sample->pdf);
        left->shadow_odds = passes ? left->shadow_odds : odds;
    } else if (scene->settings->environment.sampled_rows != 0) {
        const Vec4 kept = left->facing_weight, own = facing->weight;
        left->facing_weight =
            (Vec4){passes ? kept.x : own.x, passes ? kept.y : own.y, passes ? kept.z : own.z, passes ? kept.w : own.w};
    }
    if (!crosses_panes(scene)) return;

    const Mask lanes = bsdf_is_rough(&vertex->bsdf) & gathers_through_panes(scene, path, sample->pdf);
    const MapLight light = texel_light(&scene->settings->environment, map, left->texel);
    const Mask is_shared = samples_through_panes(scene, path, vertex, sample->light, sample->pdf) &
                           (largest(carried(path, multiply(sample->weight, light.radiance))) > 0.0f);
    const Float weight = is_shared ? weight_against_shadow_rays(scene, left, direction, sample->pdf, light) : 1.0f;
    path->crossings = lanes ? 0 : path->crossings;
    left->first_direction = choose(lanes, direction, left->first_direction);
    left->first_texel = lanes ? left->texel : left->first_texel;
    left->crossing_weight = lanes ? weight : left->crossing_weight;
}

/// What a ray finds in the map, with its MIS weight. No photon comes through a catcher, and no glint is looked for
/// there, so only a ray that has `escaped` leaves any light to those.
REUSED Vec3 light_of_map(const Scene* scene, MapTexels map, const Departure* left, const Path* path, Mask lanes,
                         bool escaped, LightSource* source) {
    constant Environment* environment = &scene->settings->environment;
    const bool shares = USES(scene, CAUSTICS) && escaped;
    // Photons are weighed texel by texel, so a ray that they bear on must read a single one.
    const Mask narrow = sees_map_sharply(scene, path->pdf);
    const Mask has_crossed = crosses_panes(scene) && escaped ? path->crossings > 0 : NO_LANES;
    const Mask is_direct = crosses_panes(scene)
                               ? has_crossed & is_undeflected(scene, left->first_direction, path->ray.direction)
                               : NO_LANES;
    const TexelAddress texel = is_direct ? left->first_texel : left->texel;
    const Mask on_floor = has_dome(scene) ? !path->is_spread & (path->ray.direction.y < 0.0f) : NO_LANES;
    const Mask sharp = lanes & (narrow | on_floor) & !has_crossed &
                       (shares ? merge_rate_for(scene, path, LIGHT_MAP) == 0.0f : ALL_LANES),
               blurred = lanes & !sharp;
    *source = (LightSource){(Int)GROUP_OF_MAP, sharp, grey(1.0f), texel};
    Vec3 found = grey(0.0f);
    if (any_lane(sharp)) {
        // The other lanes all look one way, lest they wait for texels that nobody wants.
        source->direction = choose(sharp, direction_in_map(scene, path->ray, !path->is_spread), grey(1.0f));
        const Vec3 radiance = sharp_radiance(scene, map, source->direction);
        const Mask is_glint = shares ? path->leaves_glints & narrow & is_bright(scene, radiance) : NO_LANES;
        found = choose(is_glint, found, radiance);
    }
    if (any_lane(blurred)) {
        const MapLight light = texel_light(environment, map, texel);
        Float weight = narrow ? 1.0f : weight_against_shadow_rays(scene, left, path->ray.direction, path->pdf, light);
        if (crosses_panes(scene)) weight = has_crossed ? left->crossing_weight : weight;
        if (shares) {
            Float rate = merge_rate_for(scene, path, LIGHT_MAP) * scene->settings->caustics.probabilities[LIGHT_MAP];
            if (any_lane(blurred & has_crossed & (rate > 0.0f)))
                rate *= has_crossed ? rate_through_panes(scene, map, left->first_direction) : 1.0f;
            weight *= camera_weight(rate, bright_pdf(scene, light), path->pdf);
        }
        found = choose(blurred, scale(light.radiance, weight), found);
    }
    return found;
}
