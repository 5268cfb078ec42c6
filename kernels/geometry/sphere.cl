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

/// To the first crossing ahead; negative or NaN if there is none. `leaving`: the ray starts on this sphere.
INLINE Float sphere_distance(Ray ray, Vec3 center, Float radius, Mask leaving) {
    const Approach approach = closest_approach(ray, center, radius);
    if (LANES == 1 && !any_lane(leaving | (approach.half_chord_squared >= 0.0f))) return -1.0f;
    const Float half_chord = sqrt(approach.half_chord_squared);
    const Float entry = approach.distance - half_chord;
    return leaving ? 2.0f * approach.distance : (entry > 0.0f ? entry : approach.distance + half_chord);
}

/// Whether there is any crossing ahead, which needs no square root.
INLINE Mask sphere_blocks(Ray ray, Vec3 center, Float radius, Mask leaving) {
    const Approach approach = closest_approach(ray, center, radius);
    const Mask starts_inside = (square(approach.distance) < approach.half_chord_squared) & !leaving;
    return starts_inside | ((approach.distance > 0.0f) & ((approach.half_chord_squared > 0.0f) | leaving));
}

/// Built from the centre, not from the ray's origin, so the point lies on the sphere however far the ray came.
INLINE SurfacePoint sphere_point(Ray ray, Float distance, Vec3 center, Float radius) {
    const Approach approach = closest_approach(ray, center, radius);
    const Float along = times_sign(safe_sqrt(approach.half_chord_squared), distance - approach.distance);
    const Vec3 normal = normalized(add_scaled(negate(approach.to_center), ray.direction, along));
    return (SurfacePoint){add_scaled(center, normal, radius), normal};
}
