// Finds the few spheres that a ray may hit among a list of many, at half of the cost of an exact test and with no
// branch. It uses the textbook discriminant, which rounds badly, so it errs by SIEVE_MARGIN on the side of a hit.
#pragma once
#include "geometry/box.cl"
#include "geometry/ray.cl"
#include "shared/geometry.h"

/// The terms that depend on the ray alone.
typedef struct {
    Vec3 direction, twice_origin;
    Float along;   ///< -origin . direction
    Float offset;  ///< |origin|^2, less the margin
} Sieve;

INLINE Sieve sieve_for(Ray ray, Mask lanes) {
    return (Sieve){ray.direction, scale(ray.origin, 2.0f), -dot3(ray.origin, ray.direction),
                   lanes ? (1.0f - SIEVE_MARGIN) * dot3(ray.origin, ray.origin) : INFINITY};
}

/// Bit i is set if any lane may hit the cluster's shape i.
INLINE uint sift(const Sieve* sieve, global const Cluster* cluster) {
    const Vec3 d = sieve->direction, o = sieve->twice_origin;
    uint candidates = 0;
#pragma unroll 2
    for (global const float4* bound = cluster->bounds + cluster->size; bound != cluster->bounds;) {
        const float4 c = *--bound;
        const Float ahead = greater(c.x * d.x + (c.y * d.y + (c.z * d.z + sieve->along)), 0.0f);
        const Float outside = sieve->offset - c.w - c.x * o.x - c.y * o.y - c.z * o.z;
        candidates = 2 * candidates + any_lane(ahead * ahead >= outside);
    }
    return candidates;
}

/// Bit i is set if any lane enters the box of cluster i.
INLINE uint entered_clusters(global const Cluster* clusters, int count, Ray ray, Mask lanes) {
    if (count <= 1) return count;
    const Vec3 per_length = inverse_direction(ray.direction);
    const Float limit = lanes ? (Float)FAR_AWAY : -1.0f;
    uint entered = 0;
    for (int i = count - 1; i >= 0; --i)
        entered = 2 * entered + any_lane(enters_box(ray.origin, per_length, clusters[i].low, clusters[i].high, limit));
    return entered;
}
