// Walks a four-wide bounding volume hierarchy with one ray, nearest box first.
#pragma once
#include "math/single.cl"
#include "shared/bvh.h"

#define NO_LEAF (-1)

typedef struct {
    float3 origin, inverse_direction;
    int3 near_side;  ///< for each axis, which of a node's `sides` the ray meets first
    int size;
} Walk;

/// A child that is kept for later, and the bits of the distance at which the ray enters it.
typedef int2 WalkStack[BVH_STACK_SIZE];

INLINE Walk begin_walk(WalkStack stack, int root, float3 origin, float3 direction) {
    stack[0] = (int2)(root, 0);
    const float3 nonzero = fabs(direction) < 1e-24f ? (float3)1e-24f : direction;
    return (Walk){origin, 1.0f / nonzero, (int3)(0, 2, 4) - (nonzero < 0.0f), 1};
}

INLINE void order_pair(int* low, int* high) {
    const int least = min(*low, *high);
    *high = max(*low, *high);
    *low = least;
}

/// Keys of a node's children, nearest first and INT_MAX for those missed. A key is the distance's bits, which sort as
/// integers, with the child's place in the last two.
INLINE int4 entered_children(const Walk* walk, global const BvhNode* node, float limit) {
    const float3 o = walk->origin, per = walk->inverse_direction;
    const int3 near = walk->near_side, far = near ^ 1;
    const float4 entry = greater4(greater4((node->sides[near.x] - o.x) * per.x, (node->sides[near.y] - o.y) * per.y),
                                  greater4((node->sides[near.z] - o.z) * per.z, 0.0f));
    const float4 exit = lesser4(lesser4((node->sides[far.x] - o.x) * per.x, (node->sides[far.y] - o.y) * per.y),
                                lesser4((node->sides[far.z] - o.z) * per.z, limit));
    // The factor covers rounding, so that no box is missed (Ize, "Robust BVH Ray Traversal", 2013).
    const int4 keys = entry <= exit * (1.0f + 0x1p-20f) ? (as_int4(entry) & ~3) | (int4)(0, 1, 2, 3) : INT_MAX;
    int a = keys.x, b = keys.y, c = keys.z, d = keys.w;
    order_pair(&a, &b);
    order_pair(&c, &d);
    order_pair(&a, &c);
    order_pair(&b, &d);
    order_pair(&b, &c);
    return (int4)(a, b, c, d);
}

INLINE void keep_for_later(Walk* walk, WalkStack stack, global const BvhNode* node, int key) {
    stack[walk->size++] = (int2)(node->children[key & 3], key & ~3);
}

/// The next leaf whose box the ray enters before `limit`, or NO_LEAF.
INLINE int next_leaf(Walk* walk, WalkStack stack, global const BvhNode* nodes, float limit) {
    while (walk->size > 0) {
        const int2 kept = stack[--walk->size];
        if (as_float(kept.y) > limit * (1.0f + 0x1p-20f)) continue;
        for (int child = kept.x;;) {
            if (child < 0) return ~child;
            global const BvhNode* node = nodes + child;
            const int4 keys = entered_children(walk, node, limit);
            if (keys.x == INT_MAX) break;
            child = node->children[keys.x & 3];
            if (keys.y == INT_MAX) continue;
            if (keys.z != INT_MAX) {
                if (keys.w != INT_MAX) keep_for_later(walk, stack, node, keys.w);
                keep_for_later(walk, stack, node, keys.z);
            }
            keep_for_later(walk, stack, node, keys.y);
        }
    }
    return NO_LEAF;
}
