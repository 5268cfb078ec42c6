// The map's texels hold the panels' light, so sampling knows nothing of them. Only a sharp ray looks at the plain map
// and at the panels themselves, which keeps their edges finer than a texel.
#pragma once
#include "environment/lookup.cl"
#include "scene/scene.cl"

INLINE Vec3 plain_texel(const Scene* scene, Int column, Int row) {
    const Int index = row * scene->settings->plain_map.width + column;
    return xyz(gather_four(scene->plain_map, bits_as_int(3u * bits_as_uint(index))));
}

REUSED Vec3 plain_radiance(const Scene* scene, Vec3 direction) {
    constant PlainMap* plain = &scene->settings->plain_map;
    const Footprint at =
        footprint_at(plain->width, plain->height, environment_uv(&scene->settings->environment, direction));
    return scale(
        blend(blend(plain_texel(scene, at.left, at.upper), plain_texel(scene, at.right, at.upper), at.across),
              blend(plain_texel(scene, at.left, at.lower), plain_texel(scene, at.right, at.lower), at.across), at.down),
        plain->intensity);
}

enum { ANY_GROUP = -1 };

/// Of the panels in a light group, along a unit vector. Lanes that are not `sharp` get what a texel there holds.
REUSED Vec3 radiance_of_panels(const Scene* scene, int group, Vec3 direction, Mask sharp) {
    Vec3 sum = grey(0.0f);
    for (int i = 0; i < scene->settings->plain_map.panels; ++i) {
        const Panel panel = scene->panels[i];
        const Mask is_near = dot3(direction, broadcast(panel.axis)) > panel.axis.w;
        if ((group != ANY_GROUP && panel.light_group != group) || !any_lane(is_near)) continue;
        const Float share =
            panel_profile(panel, direction.x, direction.y, direction.z, sharp ? (Float)0.0f : panel.blur);
        sum = add_scaled(sum, broadcast(panel.radiance), is_near ? (sharp ? share : share * panel.gain) : 0.0f);
    }
    return sum;
}

/// What a sharp ray sees. The direction need not be of unit length.
INLINE Vec3 sharp_radiance(const Scene* scene, MapTexels map, Vec3 direction) {
    if (!USES(scene, PANELS)) return environment_radiance(&scene->settings->environment, map, direction);
    return add(plain_radiance(scene, direction),
               radiance_of_panels(scene, ANY_GROUP, normalized(direction), ALL_LANES));
}
