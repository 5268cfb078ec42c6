#pragma once
#include "shared/portable.h"
SHARED_BEGIN

/// An emissive sphere, ellipsoid or triangle.
typedef struct {
    uint cdf;  ///< of 2^32, which are shared out among the area lights by their power
    int shape;
    int triangle;
} AreaLight;
ASSERT_SIZE(AreaLight, 12);

SHARED_END
