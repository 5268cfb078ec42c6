#pragma once
#include "shared/portable.h"
SHARED_BEGIN

/// A walk names a node in 24 bits, and keeps one word for each level.
enum { BVH_WIDTH = 8, BVH_MOST_NODES = 1 << 24, BVH_MOST_LEVELS = 24 };

/// Eight boxes, rounded outwards to a grid of 255 steps (Ylitie et al., "Efficient Incoherent Ray Traversal on GPUs
/// Through Compressed Wide BVHs", 2017). Bit i of a child's place is set if it lies on the high side along axis i, as
/// far as the others let it, so the signs of a ray tell which children it meets first.
typedef struct {
    float corner[3];
    uint branches;  ///< a bit for each child that is a node
    float step[3];
    uint leaves;                   ///< and for each that is a shape in the scene's tree, or a packet in a mesh's
    uchar sides[3][2][BVH_WIDTH];  ///< by axis, low then high
    int children[BVH_WIDTH];
    int unused[4];
} BvhNode;
ASSERT_SIZE(BvhNode, 128);

SHARED_END
