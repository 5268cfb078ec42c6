// Joins the summaries of a reduction. The order is fixed, so the result repeats exactly.
#pragma once
#include "compute/compensated.cl"
#include "math/lanes.cl"
#include "shared/reduction.h"

INLINE Summary empty_summary(void) { return (Summary){INFINITY, -INFINITY, 0, 0, 0.0f, 0.0f, 0}; }

KERNEL_BODY Summary merge(Summary a, Summary b) {
    if (b.min < a.min || (b.min == a.min && b.min_index < a.min_index)) a.min = b.min, a.min_index = b.min_index;
    if (b.max > a.max || (b.max == a.max && b.max_index < a.max_index)) a.max = b.max, a.max_index = b.max_index;
    a.sum_lost += b.sum_lost;
    ADD_COMPENSATED(float, a.sum, a.sum_lost, b.sum);
    a.finite += b.finite;
    return a;
}

/// A work-item's share of `count` summaries.
KERNEL_BODY Summary merge_share(global const Summary* summaries, uint count, uint item) {
    Summary mine = empty_summary();
    for (uint i = item; i < count; i += ITEMS) mine = merge(mine, summaries[i]);
    return mine;
}

/// The work-items of a group halve their summaries until one is left, in tree[0], for work-item 0 to read.
INLINE void merge_group(local Summary* tree, uint item) {
    for (uint left = ITEMS / 2; left > 0; left /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < left) tree[item] = merge(tree[item], tree[item + left]);
    }
}
