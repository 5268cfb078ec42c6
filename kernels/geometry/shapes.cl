#pragma once
#include "geometry/ellipsoid.cl"
#include "scene/scene.cl"

INLINE bool is_outranked(const Scene* scene, int shape, int holder) {
    return HAS_NESTING && holder != 0 && scene->shape_ranks[shape] != 0 && scene->shape_ranks[shape] < holder;
}

/// `after`, but `before` in the lanes whose rays pass through `shape`.
INLINE Hit unless_outranked(const Scene* scene, Ray ray, int shape, Hit before, Hit after) {
    if (!HAS_NESTING || scene->shape_ranks[shape] == 0) return after;
    return choose_hit(ray.holder > scene->shape_ranks[shape], before, after);
}

/// To a sphere or an ellipsoid; negative if the ray misses it.
INLINE Float round_shape_distance(const Scene* scene, Ray ray, int shape) {
    const Mask leaving = ray.from_shape == shape;
    if (HAS_ELLIPSOIDS && shape >= first_ellipsoid(scene))
        return ellipsoid_distance(ray, broadcast_ellipsoid(scene->ellipsoids[shape - first_ellipsoid(scene)]), leaving);
    return sphere_distance(ray, broadcast(scene->spheres[shape]), scene->spheres[shape].w, leaving);
}
