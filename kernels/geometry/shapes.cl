#pragma once
#include "geometry/ellipsoid.cl"
#include "scene/scene.cl"

/// To a sphere or an ellipsoid; negative if the ray misses it.
INLINE Float round_shape_distance(const Scene* scene, Ray ray, int shape) {
    const Mask leaving = ray.from_shape == shape;
    if (HAS_ELLIPSOIDS && shape >= first_ellipsoid(scene))
        return ellipsoid_distance(ray, broadcast_ellipsoid(scene->ellipsoids[shape - first_ellipsoid(scene)]), leaving);
    return sphere_distance(ray, broadcast(scene->spheres[shape]), scene->spheres[shape].w, leaving);
}
