#pragma once
#include "shared/portable.h"
SHARED_BEGIN

/// A plane, or a sphere so large that a float cannot hold both its centre and the detail on its surface.
typedef struct {
    float4 anchor;  ///< a point of the surface, near the camera
    float4 normal;  ///< there, outwards; w is the curvature: 1 / radius, or 0
} Ground;
ASSERT_SIZE(Ground, 32);

/// The unit sphere under an affine map, stored as the way back.
typedef struct {
    float4 rows[3];  ///< xyz: a row of the inverse of the linear part; w: a coordinate of the centre
} Ellipsoid;
ASSERT_SIZE(Ellipsoid, 48);

/// Shapes are numbered in this order.
typedef struct {
    int spheres;  ///< each a float4: centre and radius
    int ellipsoids;
    int grounds;
    int unused;
} ShapeCounts;
ASSERT_SIZE(ShapeCounts, 16);

SHARED_END
