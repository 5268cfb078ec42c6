#pragma once
#include "shared/portable.h"
SHARED_BEGIN

typedef struct {
    float4 place;  ///< a point, or the direction to the light if w is 0
    float4 color;  ///< times its intensity; w: 1 / range, or 0
    float4 cone;   ///< the dot product of this and (the direction to the light, 1) is 0 at its rim and 1 inside
    /// x: the probability that a photon comes from it; y: that of all before it; z: see light/punctual.cl; w: its group
    float4 photon;
} PunctualLight;
ASSERT_SIZE(PunctualLight, 64);

SHARED_END
