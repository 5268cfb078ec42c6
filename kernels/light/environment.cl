// The map as a light.
#pragma once
#include "math/trig.cl"
#include "shared/environment.h"
#include "texture/map.cl"

typedef struct {
    Vec3 radiance;
    /// Near the density with which `environment_sample` picks this direction. Weights for MIS need only sum to 1, so
    /// this function of the radiance serves, and the true density never has to be searched for.
    Float importance;
} MapLight;

typedef struct {
    MapLookup lookup;
    Vec3 direction;
    Float solid_angle;  ///< one over the true density
} MapSample;

/// u runs from 0 to 2.
INLINE Vec2 environment_uv(constant Environment* environment, Vec3 direction) {
    // acos(y) would lose half its digits near the poles.
    const Float from_axis = sqrt(square(direction.x) + square(direction.z));
    return vec2(atan2_turns(direction.z, direction.x) + (0.5f + environment->u_shift),
                2.0f * atan2_turns(from_axis, direction.y));
}

INLINE MapLookup environment_lookup(constant Environment* environment, MapTexels texels, Vec3 direction) {
    return begin_lookup(texels, environment->width, environment->height, environment_uv(environment, direction));
}

INLINE MapLight environment_light(constant Environment* environment, MapTexels texels, MapLookup lookup) {
    const Vec3 texel = finish_lookup(texels, environment->width, lookup);
    const Float excess = greater(luminance(texel) - environment->importance_floor, 0.0f);
    return (MapLight){scale(texel, environment->intensity), excess * environment->importance_scale};
}

/// `u` picks a slot, and neighbouring values pick neighbouring slots, so stratification carries over to the map.
/// `jitter` picks the point within it. A slot is (left, top, width, height) in uv.
INLINE MapSample environment_sample(constant Environment* environment, MapTexels texels, global const float4* slots,
                                    Float u, UInt jitter) {
    const Vec4 slot = gather_row(slots, to_int(u * (float)MAP_SLOTS));
    const Float across = (to_float(bits_as_int(jitter & 0xffffu)) + 0.5f) * 0x1p-16f;
    const Float down = (to_float(bits_as_int(jitter >> 16)) + 0.5f) * 0x1p-16f;
    const Vec2 uv = vec2(slot.x + across * slot.z, slot.y + down * slot.w);
    const Vec2 around = unit_circle(uv.x - (0.5f + environment->u_shift));
    const Vec2 polar = unit_circle(0.5f * uv.y);
    const Float sine = magnitude(polar.y);
    return (MapSample){begin_lookup(texels, environment->width, environment->height, uv),
                       vec3(sine * around.x, polar.x, sine * around.y),
                       slot.z * slot.w * sine * (2.0f * PI * PI * MAP_SLOTS)};
}
