#pragma once
#include "geometry/ellipsoid.cl"
#include "geometry/mesh.cl"
#include "shared/bvh.h"
#include "shared/geometry.h"

typedef struct {
    ShapeIndex index;
    global const Cluster* clusters;
    global const float4* spheres;
    global const Placement* ellipsoids;
    global const Ground* grounds;
    global const BvhNode* nodes;
    Meshes meshes;
} Shapes;

INLINE int first_ellipsoid(const Shapes* shapes) { return shapes->index.spheres; }
INLINE int first_ground(const Shapes* shapes) { return first_ellipsoid(shapes) + shapes->index.ellipsoids; }
INLINE int first_instance(const Shapes* shapes) { return first_ground(shapes) + shapes->index.grounds; }

/// To a sphere or an ellipsoid; negative if the ray misses it.
INLINE Float round_shape_distance(const Shapes* shapes, Ray ray, int shape) {
    const Mask leaving = ray.from_shape == shape;
    if (HAS_ELLIPSOIDS && shape >= first_ellipsoid(shapes))
        return ellipsoid_distance(ray, broadcast_ellipsoid(shapes->ellipsoids[shape - first_ellipsoid(shapes)]),
                                  leaving);
    return sphere_distance(ray, broadcast(shapes->spheres[shape]), shapes->spheres[shape].w, leaving);
}
