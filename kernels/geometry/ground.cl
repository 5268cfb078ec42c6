// Planes and giant spheres: the points q, taken from the anchor, where k q.q + 2 n.q = 0 for the curvature k.
#pragma once
#include "geometry/ray.cl"
#include "shared/geometry.h"

/// Twice the height above the surface, near it.
INLINE Float ground_level(Ground ground, Vec3 q) {
    return dot3(q, add_scaled(broadcast(2.0f * ground.normal), q, ground.normal.w));
}

/// Of unit length on the surface.
INLINE Vec3 ground_normal(Ground ground, Vec3 q) { return add_scaled(broadcast(ground.normal), q, ground.normal.w); }

/// To the first crossing ahead; not positive, or NaN, if there is none. `leaving`: the ray starts on this ground.
INLINE Float ground_distance(Ray ray, Ground ground, Mask leaving) {
    const Vec3 q = subtract(ray.origin, broadcast(ground.anchor));
    const float curvature = ground.normal.w;
    if (curvature == 0.0f) {
        const Vec3 normal = broadcast(ground.normal);
        return leaving ? 0.0f : -dot3(q, normal) / dot3(ray.direction, normal);
    }
    // The two roots of k t^2 + 2 b t + c, each in the form that does not cancel.
    const Float b = dot3(ground_normal(ground, q), ray.direction);
    const Float c = leaving ? 0.0f : ground_level(ground, q);
    const Float s = -b - times_sign(sqrt(b * b - curvature * c), b);
    const Float nearer = c / s;
    return nearer > 0.0f ? nearer : s / curvature;
}

INLINE SurfacePoint ground_point(Ray ray, Float distance, Ground ground) {
    const Vec3 position = add_scaled(ray.origin, ray.direction, distance);
    const Vec3 q = subtract(position, broadcast(ground.anchor));
    const Vec3 normal = ground.normal.w == 0.0f ? broadcast(ground.normal) : normalized(ground_normal(ground, q));
    // Rounding over a long ray leaves the point off the surface; put it back.
    return (SurfacePoint){add_scaled(position, normal, -0.5f * ground_level(ground, q)), normal};
}
