// Planes and giant spheres: the points q, taken from the anchor, where k q.q + 2 n.q = 0 for the curvature k.
#pragma once
#include "geometry/ray.cl"
#include "shared/geometry.h"

/// Twice the height above the surface, near it.
INLINE Float plane_level(Plane plane, Vec3 q) {
    return dot3(q, add_scaled(broadcast(2.0f * plane.normal), q, plane.normal.w));
}

/// Of unit length on the surface.
INLINE Vec3 plane_normal(Plane plane, Vec3 q) { return add_scaled(broadcast(plane.normal), q, plane.normal.w); }

/// To the first crossing ahead; not positive, or NaN, if there is none. `leaving`: the ray starts on this plane.
INLINE Float plane_distance(Ray ray, Plane plane, Mask leaving) {
    const Vec3 q = subtract(ray.origin, broadcast(plane.anchor));
    const float curvature = plane.normal.w;
    if (curvature == 0.0f) {
        const Vec3 normal = broadcast(plane.normal);
        return leaving ? 0.0f : -dot3(q, normal) / dot3(ray.direction, normal);
    }
    // The two roots of k t^2 + 2 b t + c, each in the form that does not cancel.
    const Float b = dot3(plane_normal(plane, q), ray.direction);
    const Float c = leaving ? 0.0f : plane_level(plane, q);
    const Float s = -b - times_sign(sqrt(b * b - curvature * c), b);
    const Float nearer = c / s;
    return nearer > 0.0f ? nearer : s / curvature;
}

INLINE SurfacePoint plane_point(Ray ray, Float distance, Plane plane) {
    const Vec3 position = add_scaled(ray.origin, ray.direction, distance);
    const Vec3 q = subtract(position, broadcast(plane.anchor));
    const Vec3 normal = plane.normal.w == 0.0f ? broadcast(plane.normal) : normalized(plane_normal(plane, q));
    // Rounding over a long ray leaves the point off the surface; put it back.
    return (SurfacePoint){add_scaled(position, normal, -0.5f * plane_level(plane, q)), normal};
}
