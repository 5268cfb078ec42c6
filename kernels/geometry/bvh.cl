// Walks an eight-wide bounding volume hierarchy with a ray in each lane.
//
// Bounced rays share too little to walk together, so the vector unit tests one ray against a node's eight boxes. Such a
// step must wait for memory, and its outcome cannot be predicted. So it has no branch, and the lanes take turns: while
// one waits, a CPU is already at work on the next.
#pragma once
#include "geometry/bvh_node.cl"
#include "math/gather.cl"

/// Some children of a node: its index, above a bit for each place.
typedef uint Siblings;
#define ALL_PLACES 0xffu

typedef struct {
    float4 origin[LANES], inverse_direction[LANES];
    UInt near_side[3];    ///< 0 or 1: which of a box's sides the ray meets first
    UInt near_places[3];  ///< a bit for each place on that side
    UInt node;            ///< the next to be visited
    UInt free_word;       ///< of the stacks
    UInt leaves;          ///< the Siblings that the last step has found
    Siblings last_kept;   ///< with one lane
    uint walking;         ///< a bit for each lane with a node to visit
    uint with_leaves;     ///< and for each with leaves to take
} Walks;

/// The Siblings that are kept for later. At the bottom are none, which ends a walk.
typedef Siblings WalkStacks[(BVH_MOST_LEVELS + 2) * LANES];

INLINE void begin_walks(Walks* walks, WalkStacks stacks, Int root, Vec3 origin, Vec3 direction, uint lanes) {
    const Vec3 inverse = inverse_direction(direction);
    to_rows((Vec4){origin.x, origin.y, origin.z}, walks->origin);
    to_rows((Vec4){inverse.x, inverse.y, inverse.z}, walks->inverse_direction);
    const Float inverses[3] = {inverse.x, inverse.y, inverse.z};
    const uint low_places[3] = {0x55u, 0x33u, 0x0fu};
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
        walks->near_side[axis] = bits_as_uint(inverses[axis]) >> 31;
        walks->near_places[axis] = low_places[axis] ^ (ALL_PLACES & -walks->near_side[axis]);
    }
    walks->node = bits_as_uint(root);
    walks->free_word = bits_as_uint(lane_numbers()) + LANES;
    walks->last_kept = 0;
    walks->walking = lanes;
    walks->with_leaves = 0;
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) stacks[lane] = 0;
}

/// The place of the one that the ray is likely to meet first. With none, any place.
INLINE uint first_of(const Walks* walks, uint lane, Siblings siblings) {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
        const uint nearer = siblings & LANE(uint, walks->near_places[axis], lane);
        siblings = nearer != 0 ? nearer : siblings;
    }
    return lowest_bit(siblings | 1u << (BVH_WIDTH - 1));
}

/// Keeps the branches that a lane has `found`, and takes one child from those kept last. Returns it and its siblings,
/// which are 0 if none are left.
INLINE Siblings take_branch(Walks* walks, WalkStacks stacks, uint lane, Siblings found, uint* place) {
    uint top = LANE(uint, walks->free_word, lane);
#if LANES == 1
    // A GPU's stack is slow, so its last word stays in a register.
    Siblings siblings = walks->last_kept;
    if (found & ALL_PLACES) {
        if (siblings & ALL_PLACES) stacks[top++] = siblings;
        siblings = found;
    } else if ((siblings & ALL_PLACES) == 0) {
        siblings = top == 1 ? 0 : stacks[--top];
    }
    *place = first_of(walks, lane, siblings);
    walks->last_kept = siblings ^ 1u << *place;
    walks->free_word = top;
#else
    stacks[top] = found;
    top = found & ALL_PLACES ? top : top - LANES;
    const Siblings siblings = stacks[top];
    *place = first_of(walks, lane, siblings);
    stacks[top] = siblings ^ 1u << *place;
    LANE(uint, walks->free_word, lane) = stacks[top] & ALL_PLACES ? top + LANES : top;
#endif
    return siblings;
}

/// Visits one node with each lane that is walking and has no leaves left.
INLINE void step_walks(Walks* walks, WalkStacks stacks, global const BvhNode* nodes, const Float* limit) {
    uint ended = 0, with_leaves = 0;
    FOR_EACH_LANE_OF_BITS(lane, walks->walking & ~walks->with_leaves) {
        const uint index = LANE(uint, walks->node, lane);
        const uint near_sides[3] = {LANE(uint, walks->near_side[0], lane), LANE(uint, walks->near_side[1], lane),
                                    LANE(uint, walks->near_side[2], lane)};
        const uint2 entered =
            entered_places(nodes + index, LANE(float4, walks->origin, lane),
                           LANE(float4, walks->inverse_direction, lane), near_sides, LANE(float, *limit, lane));
        LANE(uint, walks->leaves, lane) = index << BVH_WIDTH | entered.y;
        with_leaves |= (uint)(entered.y != 0) << lane;

        uint place;
        const Siblings siblings = take_branch(walks, stacks, lane, index << BVH_WIDTH | entered.x, &place);
        const uint next = nodes[siblings >> BVH_WIDTH].children[place];
        prefetch_address(nodes[next].corner);
        prefetch_address(nodes[next].corner + 16);
        LANE(uint, walks->node, lane) = next;
        ended |= (uint)(siblings == 0) << lane;
    }
    walks->walking &= ~ended;
    walks->with_leaves |= with_leaves;
}

/// One of the leaves that a lane has found.
INLINE int take_leaf(Walks* walks, uint lane, global const BvhNode* nodes, bool nearest_first) {
    const Siblings leaves = LANE(uint, walks->leaves, lane);
    const uint place = nearest_first ? first_of(walks, lane, leaves) : lowest_bit(leaves);
    const Siblings rest = nearest_first ? leaves ^ 1u << place : leaves & (leaves - 1);
    LANE(uint, walks->leaves, lane) = rest;
    walks->with_leaves ^= (uint)((rest & ALL_PLACES) == 0) << lane;
    return nodes[leaves >> BVH_WIDTH].children[place];
}

INLINE void stop_walks(Walks* walks, uint lanes) {
    walks->walking &= ~lanes;
    walks->with_leaves &= ~lanes;
}
