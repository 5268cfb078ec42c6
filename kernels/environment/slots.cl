// Picks directions towards the bright parts of the map, from the slots of prepare/map_sampling.hpp.
#pragma once
#include "environment/lookup.cl"
#include "sampling/random.cl"

INLINE global const float4* slots_of(global const MapTables* tables) { return (global const float4*)(tables + 1); }

/// The runs that suit one surface. They follow max(0, luminance - floor) max(0, weight.xyz . direction + weight.w).
typedef struct {
    Int first_run;
    Vec4 weight;
} Facing;

typedef struct {
    Int index;
    Float rarity;  ///< one over the probability of picking it
} SlotChoice;

typedef struct {
    TexelAddress texel;
    Vec3 direction;
    Float solid_angle;  ///< one over the true pdf
} MapSample;

/// Near the pdf with which `environment_sample` picks a direction. Weights for MIS need only sum to 1, so this
/// function of the radiance serves, and the true pdf never has to be searched for.
INLINE Float environment_importance(Vec4 facing_weight, Vec3 direction, MapLight light) {
    return light.excess * greater(dot3(xyz(facing_weight), direction) + facing_weight.w, 0.0f);
}

INLINE Vec3 turned_about_y(Vec3 v, float cosine, float sine) {
    return vec3(cosine * v.x - sine * v.z, v.y, sine * v.x + cosine * v.z);
}

/// 0, 1 or 2.
INLINE Int rounded_component(Float component, Float limit) {
    return (component > limit ? (Int)2 : (Int)1) - (component < -limit ? (Int)1 : (Int)0);
}

/// `all_ways`: the surface takes light from behind too.
REUSED Facing environment_facing(constant Environment* environment, global const MapTables* tables, Vec3 normal,
                                 Mask all_ways) {
    const Vec3 n = turned_about_y(normal, environment->shift_cosine, environment->shift_sine);
    const Float limit = 0.4142f * largest(vec3(magnitude(n.x), magnitude(n.y), magnitude(n.z)));  // tan 22.5 degrees
    const Int rounded =
        9 * rounded_component(n.x, limit) + 3 * rounded_component(n.y, limit) + rounded_component(n.z, limit);
    const Int facing = all_ways ? (Int)FACING_ALL_WAYS : (n.y > 0.999999f ? (Int)FACING_EXACTLY_UP : rounded);
    const Vec4 weight = gather_row(tables->facing_weights, facing);
    const Vec3 axis = turned_about_y(xyz(weight), environment->shift_cosine, -environment->shift_sine);
    return (Facing){facing * MAP_RUNS_STRIDE, {axis.x, axis.y, axis.z, weight.w}};
}

/// The whole part of `start + offset`, below `end`. That sum could round up to the next slot, where there may be a sun.
INLINE Int whole_part(Float start, Float offset, int end) {
    const Int first = to_int(start);
    return min(first + to_int((start - to_float(first)) + offset), (Int)(end - 1));
}

/// Neighbouring values of `u` pick neighbouring slots, so stratification carries over to the map. `bits` add the digits
/// that it lacks to reach every slot of a long run.
INLINE SlotChoice pick_slot(global const MapTables* tables, int slots, Facing facing, Float u, UInt bits) {
    const Float position = u * (float)MAP_RUNS;
    const Int run = to_int(position);
    const Vec4 ends = gather_four(tables->runs[0], facing.first_run + run);
    const Float length = ends.y - ends.x;
    const Float within = (position - to_float(run)) + to_float(bits_as_int(bits & 0xffu)) * (0x1p-32f * MAP_RUNS);
    const Int index = whole_part(ends.x, within * length, slots);
    prefetch_lanes((global const float*)slots_of(tables), 4 * index);
    return (SlotChoice){index, length * (float)MAP_RUNS};
}

/// `bits` pick a texel within the slot, and a direction that sees the texel.
INLINE MapSample sample_in_slot(constant Environment* environment, Vec4 slot, Float rarity, UInt bits) {
    const Float across = unit_float(bits) * slot.z, down = unit_float(derive_key(bits, 0x2c1b3c6du)) * slot.w;
    const Vec2 blur = blur_offset(derive_key(bits, 0x297a2d39u));
    Float sine;
    const Vec3 direction = direction_at(environment, vec2(slot.x + across + blur.x, slot.y + down + blur.y), &sine);
    return (MapSample){texel_address(environment->width, whole_part(slot.x, across, environment->width),
                                     whole_part(slot.y, down, environment->height)),
                       direction, slot.z * slot.w * sine * (environment->texel_solid_angle * rarity)};
}

INLINE MapSample environment_sample(constant Environment* environment, global const MapTables* tables,
                                    SlotChoice choice, UInt bits) {
    return sample_in_slot(environment, gather_row(slots_of(tables), choice.index), choice.rarity, bits);
}
