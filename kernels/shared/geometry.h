#pragma once
#include "shared/portable.h"
SHARED_BEGIN

/// It may have a curvature, and so stand for a sphere so large that a float cannot hold both its centre and the detail
/// on its surface.
typedef struct {
    float4 anchor;  ///< a point of the surface, near the camera
    float4 normal;  ///< there, outwards; w is the curvature: 1 / radius, or 0
} Plane;
ASSERT_SIZE(Plane, 32);

/// Where a shape stands, stored as the way back to its own axes. An ellipsoid is the unit sphere under one of these.
typedef struct {
    float4 rows[3];  ///< xyz: a row of the inverse of the linear part; w: a coordinate of the shape's origin
} Placement;
ASSERT_SIZE(Placement, 48);

/// How textures lie on a shape that is no mesh. For a round one the rows are its own axes in the scene, each as long as
/// its radius, and the last w is 1. For a plane the first two, times (x, y, z, 1), are u and v, and the last is 0.
typedef struct {
    float4 rows[3];
} Chart;
ASSERT_SIZE(Chart, 48);

/// A few hundred spheres and ellipsoids are found faster in a list of clusters than in a tree (geometry/sieve.cl).
enum { CLUSTER_CAPACITY = 20, MOST_CLUSTERS = 32 };

/// A share of the squared distances from the origin that is far above their rounding.
#define SIEVE_MARGIN 0x1p-16f

typedef struct {
    float4 low, high;
    int size, unused[3];
    /// A sphere around each shape: its centre c, and radius^2 - |c|^2 plus the margin.
    float4 bounds[CLUSTER_CAPACITY];
    int shapes[CLUSTER_CAPACITY];
} Cluster;
ASSERT_SIZE(Cluster, 448);

/// How many shapes there are, and where a search for them begins. They are numbered in this order: spheres, ellipsoids,
/// planes, instances.
typedef struct {
    int spheres;  ///< each a float4: centre and radius
    int ellipsoids;
    int planes;
    int clusters;
    float4 tree_low, tree_high;
    int root;  ///< a node; or an instance, if the tree holds nothing else
    int instances;
    int unused[2];
} ShapeIndex;
ASSERT_SIZE(ShapeIndex, 64);

SHARED_END
