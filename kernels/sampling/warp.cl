// From the unit square to directions about +Z.
#pragma once
#include "math/trig.cl"

/// A point of the square with one side already bent into a circle, which every warp begins with.
typedef struct {
    Vec2 circle;
    Float radial;
} Polar;

INLINE Polar polar_from_square(Vec2 u) { return (Polar){unit_circle(u.x), u.y}; }

INLINE Vec2 uniform_disk(Polar u) {
    const Float radius = sqrt(u.radial);
    return vec2(radius * u.circle.x, radius * u.circle.y);
}

/// Density z / pi.
INLINE Vec3 cosine_hemisphere(Polar u) {
    const Vec2 disk = uniform_disk(u);
    return vec3(disk.x, disk.y, sqrt(1.0f - u.radial));
}

/// Uniform over the part of the unit sphere that is less than `depth` below its top.
INLINE Vec3 spherical_cap(Polar u, Float depth) {
    const Float drop = u.radial * depth;
    const Float radius = safe_sqrt(drop * (2.0f - drop));
    return vec3(radius * u.circle.x, radius * u.circle.y, 1.0f - drop);
}
