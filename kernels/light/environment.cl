// The map as a light.
#pragma once
#include "math/trig.cl"
#include "shared/environment.h"
#include "texture/map.cl"

/// The slots that suit one surface. They follow max(0, luminance - floor) max(0, weight.xyz . direction + weight.w).
typedef struct {
    Int first_slot;
    Vec4 weight;
} Facing;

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

typedef struct {
    Vec3 radiance;
    Float excess;  ///< the luminance above the floor
} MapLight;

INLINE MapLight environment_light(constant Environment* environment, MapTexels texels, MapLookup lookup) {
    const Vec3 texel = finish_lookup(texels, environment->width, lookup);
    return (MapLight){scale(texel, environment->intensity),
                      greater(luminance(texel) - environment->importance_floor, 0.0f)};
}

/// Near the density with which `environment_sample` picks a direction. Weights for MIS need only sum to 1, so this
/// function of the radiance serves, and the true density never has to be searched for.
INLINE Float environment_importance(constant Environment* environment, Vec4 facing_weight, Vec3 direction,
                                    MapLight light) {
    const Float importance = light.excess * greater(dot3(xyz(facing_weight), direction) + facing_weight.w, 0.0f);
    return environment->above_ground ? (direction.y > 0.0f ? importance : 0.0f) : importance;
}

INLINE Vec3 turned_about_y(Vec3 v, float cosine, float sine) {
    return vec3(cosine * v.x - sine * v.z, v.y, sine * v.x + cosine * v.z);
}

/// 0, 1 or 2.
INLINE Int rounded_component(Float component, Float limit) {
    return (component > limit ? (Int)2 : (Int)1) - (component < -limit ? (Int)1 : (Int)0);
}

/// `all_ways`: the surface takes light from behind too.
INLINE Facing environment_facing(constant Environment* environment, global const float4* slots, Vec3 normal,
                                 Mask all_ways) {
    const Vec3 n = turned_about_y(normal, environment->shift_cosine, environment->shift_sine);
    const Float limit = 0.4142f * largest(vec3(magnitude(n.x), magnitude(n.y), magnitude(n.z)));  // tan 22.5 degrees
    const Int rounded =
        9 * rounded_component(n.x, limit) + 3 * rounded_component(n.y, limit) + rounded_component(n.z, limit);
    const Int facing = all_ways ? (Int)FACING_ALL_WAYS : (n.y > 0.999999f ? (Int)FACING_EXACTLY_UP : rounded);
    const Vec4 weight = gather_row(slots, facing);
    const Vec3 axis = turned_about_y(xyz(weight), environment->shift_cosine, -environment->shift_sine);
    return (Facing){MAP_FACINGS + facing * MAP_SLOTS, {axis.x, axis.y, axis.z, weight.w}};
}

INLINE Int slot_index(Facing facing, Float u) { return facing.first_slot + to_int(u * (float)MAP_SLOTS); }

/// `u` picks a slot, and neighbouring values pick neighbouring slots, so stratification carries over to the map.
/// `jitter` picks the point within it. A slot is (left, top, width, height) in uv.
INLINE MapSample environment_sample(constant Environment* environment, MapTexels texels, global const float4* slots,
                                    Facing facing, Float u, UInt jitter) {
    const Vec4 slot = gather_row(slots, slot_index(facing, u));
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
