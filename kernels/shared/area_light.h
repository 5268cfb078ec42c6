#pragma once
#include "shared/portable.h"
SHARED_BEGIN

/// An emissive sphere, ellipsoid or triangle, or a part of a triangle whose texture is uneven.
typedef struct {
    uint cdf;  ///< the share of all power that the lights before it have, times 2^32
    int shape;
    int triangle;
    float corner[2], size;  ///< of the part, in barycentric weights; it is upside down if the size is negative
    float density;          ///< the probability of picking it: for a triangle, over its area
} AreaLight;
ASSERT_SIZE(AreaLight, 28);

SHARED_END
