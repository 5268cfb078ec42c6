#pragma once
#include "shared/portable.h"
SHARED_BEGIN

enum { EXPRESSION_VALUE, EXPRESSION_LUMINANCE, EXPRESSION_A_PLUS_C };

/// What the first pass reads.
typedef struct {
    uint kind;
    uint count;
    uint stride, c_stride;
    float c_factor;
    float sum_scale;  ///< a power of two that keeps the sum finite
} Elements;
ASSERT_SIZE(Elements, 24);

/// What is known of the finite values among some elements.
typedef struct {
    float min, max;
    uint min_index, max_index;
    float sum, sum_lost;  ///< the true sum is theirs
    uint finite;
} Summary;
ASSERT_SIZE(Summary, 28);

SHARED_END
