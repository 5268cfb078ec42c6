// The pixel filter is applied by where samples are taken, not by weights, so no sample counts for two pixels.
#pragma once
#include "math/gather.cl"
#include "shared/camera.h"

/// An offset from a pixel's centre along one axis, distributed like the filter.
INLINE Float filter_offset(global const float* inverse_distribution, Float u) {
    const Float position = u * (float)FILTER_SEGMENTS;
    const Int segment = to_int(position);
    const Vec4 ends = gather_four(inverse_distribution, segment);
    return lerp(ends.x, ends.y, position - to_float(segment));
}
