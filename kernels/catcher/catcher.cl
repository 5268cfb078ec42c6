// A shadow catcher stands for ground that the map already shows, so all it adds is the shadow: it darkens what is
// behind it by the share of the direct light that objects take.
//
// Glass gives most of that back, as a caustic. So where the camera sees a catcher sharply, its path goes on as from a
// white floor, but only through glass, and the light that it finds brightens what is behind the catcher again.
#pragma once
#include "catcher/shadow.cl"
#include "environment/dome.cl"
#include "integrator/backdrop.cl"

INLINE Mask follows_glass(const Scene* scene, const Path* path) {
    return USES(scene, CAUGHT_GLASS) ? !path->is_spread & (scattering_width(path->pdf) == WIDTH_NARROW) : NO_LANES;
}

INLINE Shadow shadow_for(const Scene* scene, MapTexels map, const Path* path, const Vertex* vertex, Mask lanes) {
    return shadow_at(scene, map, path->sampler, path->bounces, path->ray, vertex->hit, follows_glass(scene, path),
                     lanes);
}

/// From now on, the light of `lanes` counts as a share of what their catcher has in the open.
INLINE void begin_at_catcher(const Scene* scene, MapTexels map, Path* path, const Shadow* shadow, Mask lanes) {
    const Mask hidden = map_is_hidden(scene, path);
    Vec3 worth = carried(path, scale(shadow->per_light, PI));
    const Float share = luminance(worth);
    if (any_lane(lanes & !hidden)) {
        const Vec3 direction = choose(lanes, direction_in_map(scene, path->ray, lanes), grey(1.0f));
        worth = choose(hidden, worth, multiply(worth, sharp_radiance(scene, map, direction)));
    }
    path->caught_worth = choose(lanes, worth, path->caught_worth);
    if (sorts_lobes(scene))
        path->shade_per_light =
            lanes & is_first_ray(path) ? ratio_or_zero(share, luminance(worth)) : path->shade_per_light;
    path->caught_on_backdrop |= lanes & hidden;
    path->fade_reach = lanes ? shadow->fade.reach : path->fade_reach;
    path->fade_room = lanes ? shadow->fade.room : path->fade_room;
    path->throughput = choose(lanes, grey(1.0f), path->throughput);
}

/// For a path from a catcher at its first glass. What that gives back fades as its shadow does.
INLINE void meet_glass(Path* path, const Vertex* vertex) {
    const Mask is_first = path->catching == STRAIGHT_FROM_CATCHER;
    const Fade fade = {path->fade_reach, path->fade_room};
    const Float weight = is_first ? nearness(whole_distance(path, vertex->hit), fade) : 1.0f;
    path->caught_worth = scale(path->caught_worth, weight);
    path->catching = is_first ? THROUGH_GLASS : path->catching;
}
