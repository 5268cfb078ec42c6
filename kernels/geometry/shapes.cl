#pragma once
#include "geometry/mesh.cl"
#include "shared/bvh.h"
#include "shared/geometry.h"

typedef struct {
    ShapeCounts counts;
    global const float4* spheres;
    global const Placement* ellipsoids;
    global const Ground* grounds;
    global const BvhNode* nodes;
    Meshes meshes;
} Shapes;

INLINE int first_ellipsoid(const Shapes* shapes) { return shapes->counts.spheres; }
INLINE int first_ground(const Shapes* shapes) { return first_ellipsoid(shapes) + shapes->counts.ellipsoids; }
INLINE int first_instance(const Shapes* shapes) { return first_ground(shapes) + shapes->counts.grounds; }
