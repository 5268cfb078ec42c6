#pragma once
#include "shared/portable.h"
SHARED_BEGIN

/// A walk keeps at most three children of each level for later.
enum { BVH_MOST_LEVELS = 32, BVH_STACK_SIZE = 3 * BVH_MOST_LEVELS + 1 };

/// Four boxes side by side. A missing child's box is inside out, so no finite ray enters it.
typedef struct {
    float4 sides[6];  ///< low x, high x, low y, high y, low z, high z
    int children[4];  ///< a node; or ~leaf, which is a shape in the scene's tree and a packet in a mesh's
    int sizes[4];     ///< of the leaves, for the builder
} BvhNode;
ASSERT_SIZE(BvhNode, 128);

SHARED_END
