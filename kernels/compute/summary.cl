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

/// Every work-item of a group brings a summary. They halve these in local memory until one is left.
INLINE void merge_group(Summary mine, local Summary* tree, global Summary* result) {
    const uint item = get_local_id(0);
    tree[item] = mine;
    for (uint left = ITEMS / 2; left > 0; left /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < left) tree[item] = merge(tree[item], tree[item + left]);
    }
    if (item == 0) *result = tree[0];
}
