// Trees and textures send each lane its own way, so they are read one lane at a time, with OpenCL's own vectors.
#pragma once
#include "math/vector.cl"

INLINE float3 lane_of(Vec3 v, uint lane) {
    return (float3)(LANE(float, v.x, lane), LANE(float, v.y, lane), LANE(float, v.z, lane));
}

INLINE void set_lane(Vec3* v, uint lane, float3 value) {
    LANE(float, v->x, lane) = value.x;
    LANE(float, v->y, lane) = value.y;
    LANE(float, v->z, lane) = value.z;
}

INLINE float dot_single(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
INLINE float largest_single(float3 v) { return max(max(v.x, v.y), v.z); }

/// Of a vector of any size; `fallback` if it has none.
INLINE float3 unit_or(float3 v, float3 fallback) {
    const float size = largest_single(fabs(v));
    if (!(size > 1e-30f && size < INFINITY)) return fallback;
    v *= 1.0f / size;
    return v * (1.0f / sqrt(dot_single(v, v)));
}

INLINE float4 lesser4(float4 a, float4 b) { return a < b ? a : b; }
INLINE float4 greater4(float4 a, float4 b) { return a > b ? a : b; }
INLINE float8 lesser8(float8 a, float8 b) { return a < b ? a : b; }
INLINE float8 greater8(float8 a, float8 b) { return a > b ? a : b; }

/// Bit i is set if component i of a comparison's result is.
INLINE uint bits_of_four(int4 mask) {
#ifdef __SSE__
    return __builtin_ia32_movmskps(as_float4(mask));
#else
    return (mask.x & 1) | (mask.y & 2) | (mask.z & 4) | (mask.w & 8);
#endif
}

INLINE uint bits_of_eight(int8 mask) {
#ifdef __AVX__
    return __builtin_ia32_movmskps256(as_float8(mask));
#else
    return bits_of_four(mask.lo) | bits_of_four(mask.hi) << 4;
#endif
}

/// A CPU reads it from memory, and a GPU picks among registers.
INLINE float component(float4 v, uint i) {
    return LANES > 1 ? ((const float*)&v)[i] : i & 2 ? (i & 1 ? v.w : v.z) : (i & 1 ? v.y : v.x);
}
