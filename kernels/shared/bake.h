#pragma once
#include "shared/portable.h"
SHARED_BEGIN

/// A rectangle of a map, summed up. The patches form trees, each stored with a parent before its children.
typedef struct {
    float4 center;  ///< the mean of the directions, by their light, so shorter than 1; w: their variance along an axis
    float4 light;   ///< the integral of the radiance; w: how far the patch reaches from the centre
    float4 shifts[3];  ///< for each channel, the integral of the radiance times the offset from the centre; w: that .
                       ///< centre
    int size;          ///< of its tree, itself included
    int unused[3];
} MapPatch;
ASSERT_SIZE(MapPatch, 96);

/// A face of a cube: the direction of its middle, and those in which its texels run.
typedef struct {
    float4 out, right, down;
} CubeSide;
ASSERT_SIZE(CubeSide, 48);

SHARED_END
