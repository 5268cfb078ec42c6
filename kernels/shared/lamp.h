#pragma once
#include "shared/portable.h"
SHARED_BEGIN

/// An emissive sphere, ellipsoid or triangle.
typedef struct {
    uint first_ticket;  ///< of 2^32, which are shared out among the lamps by their power
    int shape;
    int triangle;
} Lamp;
ASSERT_SIZE(Lamp, 12);

SHARED_END
