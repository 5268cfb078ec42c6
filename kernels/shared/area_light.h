#pragma once
#include "shared/portable.h"
SHARED_BEGIN

/// An emissive sphere, ellipsoid or triangle.
typedef struct {
    uint cdf;  ///< the share of all power that the lights before it have, times 2^32
    int shape;
    int triangle;
} AreaLight;
ASSERT_SIZE(AreaLight, 12);

SHARED_END
