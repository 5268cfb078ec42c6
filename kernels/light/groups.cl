// Sorts light by its source, for the layers that `relight` mixes. Each path has its own rows of the scene's
// `light_sums`, so it adds to them in order and with no atomics.
#pragma once
#include "environment/panels.cl"
#include "math/single.cl"
#include "shared/film.h"

INLINE bool sorts_light(const Scene* scene) { return USES(scene, LIGHT_GROUPS) && scene->light_groups > 0; }
INLINE bool sorts_lobes(const Scene* scene) { return USES(scene, LOBE_LAYERS) && scene->light_rows > 0; }
INLINE bool has_light_sums(const Scene* scene) { return sorts_light(scene) || sorts_lobes(scene); }

INLINE void use_light_sums(Scene* scene, global float4* sums, int rows) {
    scene->light_sums = sums;
    scene->light_rows = rows;
    scene->light_groups = sorts_lobes(scene) ? rows - LOBE_ROWS : rows;
}

/// Where light comes from.
typedef struct {
    Int group;
    // With the map's group, which may stand for panels too: where it was read.
    Mask is_sharp;
    Vec3 direction;      ///< if sharply
    TexelAddress texel;  ///< if not
} LightSource;

INLINE LightSource source_in_group(Int group) { return (LightSource){group}; }
INLINE LightSource source_in_texel(TexelAddress texel) { return (LightSource){(Int)GROUP_OF_MAP, .texel = texel}; }

INLINE LightSource source_of_shape(const Scene* scene, Int shape) {
    return source_in_group(sorts_light(scene) ? gather_int(scene->shape_light_groups, max(shape, (Int)0)) : (Int)0);
}

/// Of a light that is not the map. `index` is among the punctual ones.
INLINE LightSource source_of_light(const Scene* scene, Int kind, Int shape, Int index) {
    if (!sorts_light(scene) || !USES(scene, PUNCTUAL_LIGHTS)) return source_of_shape(scene, shape);
    const Mask is_punctual = kind == LIGHT_PUNCTUAL;
    const Int row = is_punctual ? index * (int)(sizeof(PunctualLight) / sizeof(float4)) : 0;
    return source_in_group(is_punctual ? to_int(gather_row(&scene->punctual_lights->photon, row).w)
                                       : source_of_shape(scene, shape).group);
}

/// A source that is not sharp, in one number: its texel, or else the complement of its group.
typedef Int LightOrigin;

INLINE LightSource source_at(LightOrigin origin) {
    return (LightSource){origin < 0 ? ~origin : GROUP_OF_MAP, .texel = max(origin, (Int)0)};
}

/// A source, ready to say how much of its light each group has.
typedef struct {
    Int group;
    Mask is_mixed;  ///< a panel lies there
    Mask is_sharp;
    Vec3 direction, plain, per_whole;
} LightMix;

INLINE Vec3 direction_of_texel(constant Environment* environment, TexelAddress texel) {
    const Vec2 place = place_of_texel(environment->width, texel);
    Float sine;
    return direction_at(environment, vec2(place.x + 0.5f, place.y + 0.5f), &sine);
}

REUSED LightMix mix_of(const Scene* scene, LightSource source, Mask lanes) {
    LightMix mix = {source.group, NO_LANES, source.is_sharp};
    lanes &= source.group == GROUP_OF_MAP;
    if (!USES(scene, PANELS) || !any_lane(lanes)) return mix;
    mix.direction = choose(source.is_sharp, normalized(source.direction),
                           direction_of_texel(&scene->settings->environment, source.texel));
    const Vec3 panels = radiance_of_panels(scene, ANY_GROUP, mix.direction, mix.is_sharp);
    mix.is_mixed = lanes & (largest(panels) > 0.0f);
    if (!any_lane(mix.is_mixed)) return mix;
    mix.plain = plain_radiance(scene, mix.direction);
    const Vec3 whole = add(add(mix.plain, panels), grey(1e-30f));
    mix.per_whole = vec3(1.0f / whole.x, 1.0f / whole.y, 1.0f / whole.z);
    return mix;
}

INLINE Vec3 share_in_group(const Scene* scene, const LightMix* mix, int group) {
    const Vec3 unmixed = grey(mix->group == group ? (Float)1.0f : 0.0f);
    if (!USES(scene, PANELS) || !any_lane(mix->is_mixed)) return unmixed;
    const Vec3 panels = radiance_of_panels(scene, group, mix->direction, mix->is_sharp);
    return choose(mix->is_mixed, multiply(group == GROUP_OF_MAP ? add(panels, mix->plain) : panels, mix->per_whole),
                  unmixed);
}

REUSED void add_to_light_sums(const Scene* scene, Int row, Vec3 light, Mask lanes) {
    const Float size = magnitude(light.x) + magnitude(light.y) + magnitude(light.z);
    FOR_EACH_LANE(lane, lanes & (size > 0.0f) & (size < 1e31f))
        scene->light_sums[LANE(uint, row, lane)] += (float4)(lane_of(light, lane), 0.0f);
}

REUSED void sort_light(const Scene* scene, Int first_row, LightSource source, Vec3 light, Mask lanes) {
    const LightMix mix = mix_of(scene, source, lanes);
    add_to_light_sums(scene, first_row + source.group, light, lanes & !mix.is_mixed);
    if (!USES(scene, PANELS) || !any_lane(mix.is_mixed)) return;
    for (int group = 0; group < scene->light_groups; ++group)
        add_to_light_sums(scene, first_row + group, multiply(light, share_in_group(scene, &mix, group)), mix.is_mixed);
}

INLINE void clear_light_sums(const Scene* scene, Int first_row, Mask lanes) {
    FOR_EACH_LANE(lane, lanes) {
        for (int row = 0; row < scene->light_rows; ++row) scene->light_sums[LANE(uint, first_row, lane) + row] = 0.0f;
    }
}
