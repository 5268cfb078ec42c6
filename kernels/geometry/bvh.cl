// Walks a four-wide bounding volume hierarchy with one ray, nearest box first.
#pragma once
#include "geometry/box.cl"
#include "math/single.cl"
#include "shared/bvh.h"

#define NO_LEAF (-1)

typedef struct {
    float3 origin, inverse_direction;
    uint3 near_side;  ///< for each axis, which of a node's `sides` the ray meets first
    int size;
} Walk;

/// A child that is kept for later, and the bits of the distance at which the ray enters it.
typedef int2 WalkStack[BVH_STACK_SIZE];

INLINE Walk begin_walk(WalkStack stack, int root, float3 origin, float3 inverse_direction) {
    stack[0] = (int2)(root, 0);
    return (Walk){origin, inverse_direction, (uint3)(0, 2, 4) + (as_uint3(inverse_direction) >> 31), 1};
}

/// A bit for each of a node's children that the ray enters before `limit`. `entry` receives where.
INLINE uint entered_children(const Walk* walk, global const BvhNode* node, float limit, float4* entry) {
    const float3 o = walk->origin, per = walk->inverse_direction;
    const uint3 near = walk->near_side, far = near ^ 1;
    *entry = greater4(greater4((node->sides[near.x] - o.x) * per.x, (node->sides[near.y] - o.y) * per.y),
                      greater4((node->sides[near.z] - o.z) * per.z, 0.0f));
    const float4 exit = lesser4(lesser4((node->sides[far.x] - o.x) * per.x, (node->sides[far.y] - o.y) * per.y),
                                lesser4((node->sides[far.z] - o.z) * per.z, limit));
    return bits_of_four(*entry <= exit * BOX_SLACK);
}

/// The next leaf whose box the ray enters before `limit`, or NO_LEAF.
INLINE int next_leaf(Walk* walk, WalkStack stack, global const BvhNode* nodes, float limit) {
    while (walk->size > 0) {
        const int2 kept = stack[--walk->size];
        if (as_float(kept.y) > limit * BOX_SLACK) continue;
        for (int child = kept.x;;) {
            if (child < 0) return ~child;
            global const BvhNode* node = nodes + child;
            float4 entry;
            uint entered = entered_children(walk, node, limit, &entry);
            if (entered == 0) break;
            uint place = lowest_bit(entered);
            child = node->children[place];
            if ((entered &= entered - 1) == 0) continue;
            int nearest = as_int(component(entry, place));
            do {
                place = lowest_bit(entered);
                const int2 other = (int2)(node->children[place], as_int(component(entry, place)));
                const bool nearer = other.y < nearest;
                stack[walk->size].x = nearer ? child : other.x;
                stack[walk->size++].y = nearer ? nearest : other.y;
                child = nearer ? other.x : child;
                nearest = nearer ? other.y : nearest;
            } while ((entered &= entered - 1) != 0);
        }
    }
    return NO_LEAF;
}
