#pragma once
#include "shared/portable.h"
SHARED_BEGIN

/// A plane, or a sphere so large that a float cannot hold both its centre and the detail on its surface.
typedef struct {
    float4 anchor;  ///< a point of the surface, near the camera
    float4 normal;  ///< there, outwards; w is the curvature: 1 / radius, or 0
} Ground;
ASSERT_SIZE(Ground, 32);

/// Where a shape stands, stored as the way back to its own axes. An ellipsoid is the unit sphere under one of these.
typedef struct {
    float4 rows[3];  ///< xyz: a row of the inverse of the linear part; w: a coordinate of the shape's origin
} Placement;
ASSERT_SIZE(Placement, 48);

/// Shapes are numbered in this order.
typedef struct {
    int spheres;  ///< each a float4: centre and radius
    int ellipsoids;
    int grounds;
    int instances;
    /// Whether spheres and ellipsoids are in the scene's tree. For a few, a plain loop over all lanes at once is
    /// faster.
    int spheres_in_tree;
    int root;
    int unused[2];
} ShapeCounts;
ASSERT_SIZE(ShapeCounts, 32);

SHARED_END
