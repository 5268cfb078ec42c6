// The slab test, for one ray against the eight boxes of a node.
#pragma once
#include "geometry/box.cl"
#include "math/single.cl"
#include "shared/bvh.h"

#if LANES == 1 && defined(__NV_CL_C_VERSION)

/// These GPUs convert slowly, so each byte becomes the middle digits of a float, which is then too large by this.
#define STEPS_TOO_MANY 0x1p15f
/// Covers the rounding that comes of it.
#define STEPS_OF_SLACK 0x1p-7f

INLINE float with_byte(uint word, uint place) {
    uint bits;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(bits) : "r"(word), "r"(as_uint(STEPS_TOO_MANY)), "r"(0x7404u | place << 4));
    return as_float(bits);
}

INLINE float8 distances_to_sides(uint2 sides, float per_step, float to_corner, float outwards) {
    const float8 steps =
        (float8)(with_byte(sides.x, 0), with_byte(sides.x, 1), with_byte(sides.x, 2), with_byte(sides.x, 3),
                 with_byte(sides.y, 0), with_byte(sides.y, 1), with_byte(sides.y, 2), with_byte(sides.y, 3));
    return fma(steps, per_step,
               fma(fabs(per_step), outwards * STEPS_OF_SLACK, fma(per_step, -STEPS_TOO_MANY, to_corner)));
}

#else

INLINE float8 distances_to_sides(uint2 sides, float per_step, float to_corner, float outwards) {
    return convert_float8(as_uchar8(sides)) * per_step + to_corner;
}

#endif

/// Along one axis: those that the ray meets first, then the others.
INLINE uint4 sides_in_order(global const BvhNode* node, int axis, uint near_side) {
#if LANES == 1  // a GPU pays for each load, and a CPU for each choice
    const uint4 sides = ((global const uint4*)node->sides)[axis];
    return near_side ? sides.zwxy : sides;
#else
    global const uint2* sides = (global const uint2*)node->sides[axis];
    return (uint4)(sides[near_side], sides[near_side ^ 1]);
#endif
}

/// A bit for each place whose box the ray enters before `limit`: in x the branches, and in y the leaves.
INLINE uint2 entered_places(global const BvhNode* node, float4 origin, float4 inverse_direction,
                            const uint near_sides[3], float limit) {
    const float4 corner = *(global const float4*)node->corner, step = *(global const float4*)node->step;
    const float4 per_step = step * inverse_direction, to_corner = (corner - origin) * inverse_direction;
    float8 entry = 0.0f, exit = limit;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
        const uint4 sides = sides_in_order(node, axis, near_sides[axis]);
        const float stride = component(per_step, axis), start = component(to_corner, axis);
#if LANES == 1
        entry = fmax(distances_to_sides(sides.xy, stride, start, -1.0f), entry);
        exit = fmin(distances_to_sides(sides.zw, stride, start, 1.0f), exit);
#else
        entry = greater8(distances_to_sides(sides.xy, stride, start, -1.0f), entry);
        exit = lesser8(distances_to_sides(sides.zw, stride, start, 1.0f), exit);
#endif
    }
    const uint entered = bits_of_eight(entry <= exit * BOX_SLACK);
    return (uint2)(entered & (LANES == 1 ? as_uint(corner.w) : node->branches),
                   entered & (LANES == 1 ? as_uint(step.w) : node->leaves));
}
