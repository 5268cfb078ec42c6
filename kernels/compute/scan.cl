// A work-item's own part of a reduction: it reads its share of the elements, and each lane keeps a summary.
#pragma once
#include "compute/access.cl"
#include "compute/summary.cl"
#include "math/gather.cl"
#include "math/vector.cl"

/// In floats. A CPU's own prefetcher stops at the end of each page.
#define READ_AHEAD 512

typedef struct {
    Float min, max;
    Int min_first, max_first;  ///< the index that lane 0 had at the time
    Float sum, sum_lost;
    Int finite;
} LaneSummaries;

/// Takes in the values of the elements from `first` on.
INLINE void take(LaneSummaries* so_far, Float value, int first, float sum_scale) {
    const Mask finite = is_finite(value);
    const Mask lower = finite & (value < so_far->min), higher = finite & (value > so_far->max);
    so_far->min = lower ? value : so_far->min;
    so_far->max = higher ? value : so_far->max;
    so_far->min_first = lower ? (Int)first : so_far->min_first;
    so_far->max_first = higher ? (Int)first : so_far->max_first;
    so_far->finite += finite & 1;
    ADD_COMPENSATED(Float, so_far->sum, so_far->sum_lost, finite ? value * sum_scale : 0.0f);
}

/// Lanes past the end repeat the last element.
INLINE Float load_strided(global const float* data, uint stride, uint first, uint count) {
    Float values;
#pragma unroll
    for (uint lane = 0; lane < LANES; ++lane)
        LANE(float, values, lane) = data[(size_t)min(first + lane, count - 1) * stride];
    return values;
}

/// The expression for the elements from `first` on, and NaN past the end.
INLINE Float evaluate(Elements elements, global const float* a, global const float* c, uint first) {
    const uint count = elements.count, stride = elements.stride;
    Float values = load_strided(a, stride, first, count);
    if (elements.kind == EXPRESSION_LUMINANCE) {
        const Float green = load_strided(a + 1, stride, first, count), blue = load_strided(a + 2, stride, first, count);
        values = luminance(vec3(values, green, blue));
    } else if (elements.kind == EXPRESSION_A_PLUS_C) {
        values += elements.c_factor * load_strided(c, elements.c_stride, first, count);
    }
    return (int)first + lane_numbers() < (int)count ? values : NAN;
}

INLINE Summary merge_lanes(LaneSummaries lanes) {
    Summary summary = empty_summary();
#pragma unroll 1
    for (uint lane = 0; lane < LANES; ++lane) {
        const Summary one = {LANE(float, lanes.min, lane),
                             LANE(float, lanes.max, lane),
                             LANE(int, lanes.min_first, lane) + lane,
                             LANE(int, lanes.max_first, lane) + lane,
                             LANE(float, lanes.sum, lane),
                             LANE(float, lanes.sum_lost, lane),
                             LANE(int, lanes.finite, lane)};
        summary = merge(summary, one);
    }
    return summary;
}

/// Each work-item of a group takes LANES elements at each of `steps` steps, which is a multiple of BATCH.
KERNEL_BODY Summary scan(Elements elements, global const float* a, global const float* c, uint group, uint item,
                         uint steps) {
    LaneSummaries lanes = {(Float)INFINITY, (Float)-INFINITY, (Int)0, (Int)0, (Float)0.0f, (Float)0.0f, (Int)0};
    const uint start = (group * ITEMS * steps + share(item, 0, steps)) * LANES, hop = share(0, 1, steps) * LANES;
    const uint end = min(start + steps * hop, elements.count);
    uint first = start;
    if (elements.kind == EXPRESSION_VALUE && elements.stride == 1) {
        // Plain values need only memory's time, so a batch of reads is under way at once.
        for (; first + (BATCH - 1) * hop + LANES <= end; first += BATCH * hop) {
            prefetch_address(a + first + READ_AHEAD);
            Float batch[BATCH];
#pragma unroll
            for (uint i = 0; i < BATCH; ++i) batch[i] = load_lanes(a + first + i * hop);
#pragma unroll
            for (uint i = 0; i < BATCH; ++i) take(&lanes, batch[i], first + i * hop, elements.sum_scale);
        }
    }
    for (; first < end; first += hop) take(&lanes, evaluate(elements, a, c, first), first, elements.sum_scale);
    return merge_lanes(lanes);
}
