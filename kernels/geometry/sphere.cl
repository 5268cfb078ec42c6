// Measured from the ray's closest approach to the centre, which keeps its precision for a small, distant sphere where
// the textbook discriminant does not (Haines et al., Ray Tracing Gems, chapter 7).
#pragma once
#include "geometry/ray.cl"

typedef struct {
    Float distance;            ///< along the ray
    Vec3 to_center;            ///< from that point
    Float half_chord_squared;  ///< negative if the ray's line passes by
} Approach;

INLINE Approach closest_approach(Ray ray, Vec3 center, Float radius) {
    const Vec3 from_origin = subtract(center, ray.origin);
    const Float distance = dot3(from_origin, ray.direction);
    const Vec3 gap = add_scaled(from_origin, ray.direction, -distance);
    return (Approach){distance, gap, radius * radius - gap.x * gap.x - gap.y * gap.y - gap.z * gap.z};
}

/// Whether there is any crossing ahead, which needs no square root. `leaving`: the ray starts on this sphere.
INLINE Mask crosses_ahead(Approach approach, Mask leaving) {
    // Positive if the centre is ahead and the line meets the sphere, or if the origin is inside.
    const Float reach = approach.half_chord_squared - square(lesser(approach.distance, 0.0f));
    return (leaving ? approach.distance : reach) > 0.0f;
}

/// To the first crossing ahead, where there is one.
INLINE Float first_crossing(Approach approach, Mask leaving) {
    const Float half_chord = sqrt(approach.half_chord_squared);
    const Float entry = approach.distance - half_chord;
    return leaving ? 2.0f * approach.distance : (entry > 0.0f ? entry : approach.distance + half_chord);
}

/// Negative if there is no crossing ahead.
INLINE Float sphere_distance(Ray ray, Vec3 center, Float radius, Mask leaving) {
    const Approach approach = closest_approach(ray, center, radius);
    return crosses_ahead(approach, leaving) ? first_crossing(approach, leaving) : -1.0f;
}

/// Built from the centre, not from the ray's origin, so the point lies on the sphere however far the ray came.
INLINE SurfacePoint sphere_point(Ray ray, Float distance, Vec3 center, Float radius) {
    const Approach approach = closest_approach(ray, center, radius);
    const Float along = times_sign(safe_sqrt(approach.half_chord_squared), distance - approach.distance);
    const Vec3 normal = normalized(add_scaled(negate(approach.to_center), ray.direction, along));
    return (SurfacePoint){add_scaled(center, normal, radius), normal};
}
