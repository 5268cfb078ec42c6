// A vector for each corner of a triangle, stored by axis, so that one instruction serves all three.
#pragma once
#include "math/single.cl"

typedef struct {
    float3 x, y, z;
} Triple;

INLINE Triple triple_of(float3 a, float3 b, float3 c) {
    return (Triple){(float3)(a.x, b.x, c.x), (float3)(a.y, b.y, c.y), (float3)(a.z, b.z, c.z)};
}

INLINE float3 dots(Triple a, Triple b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

INLINE float weighted_sum(float3 values, float3 weights) {
    float sum = values.x * weights.x;
    sum += values.y * weights.y;
    return sum + values.z * weights.z;
}

/// As `unit_or`.
INLINE Triple units_or(Triple v, float3 fallback) {
    const float3 size = greater4(greater4(fabs(v.x.xyzz), fabs(v.y.xyzz)), fabs(v.z.xyzz)).xyz, per_size = 1.0f / size;
    v = (Triple){v.x * per_size, v.y * per_size, v.z * per_size};
    const float3 per_length = 1.0f / sqrt(dots(v, v).xyzz).xyz;
    const int3 sound = (size > 1e-30f) & (size < INFINITY);
    return (Triple){sound ? v.x * per_length : fallback.xxx, sound ? v.y * per_length : fallback.yyy,
                    sound ? v.z * per_length : fallback.zzz};
}
