// Reads from a different address in each lane. Loading four floats a lane and transposing them costs far less than
// gathering the four one by one.
#pragma once
#include "math/vector.cl"

typedef struct {
    Float x, y, z, w;
} Vec4;

INLINE Vec3 xyz(Vec4 v) { return vec3(v.x, v.y, v.z); }

INLINE float4 read_lane(const Vec4* v, uint lane) {
    return (float4)(LANE(float, v->x, lane), LANE(float, v->y, lane), LANE(float, v->z, lane), LANE(float, v->w, lane));
}

INLINE void write_lane(Vec4* v, uint lane, float4 value) {
    LANE(float, v->x, lane) = value.x;
    LANE(float, v->y, lane) = value.y;
    LANE(float, v->z, lane) = value.z;
    LANE(float, v->w, lane) = value.w;
}

#if LANES > 1
// These shuffles stay inside 128-bit halves, where they are cheapest.
#define PAIRS(a, b, low, high) (float8)(a.low, b.low, a.high, b.high)
INLINE void transpose_eight(const float4* rows, float8* columns) {
    const float8 a = (float8)(rows[0], rows[4]), b = (float8)(rows[1], rows[5]);
    const float8 c = (float8)(rows[2], rows[6]), d = (float8)(rows[3], rows[7]);
    const float8 ab_xy = PAIRS(a, b, s01, s45), cd_xy = PAIRS(c, d, s01, s45);
    const float8 ab_zw = PAIRS(a, b, s23, s67), cd_zw = PAIRS(c, d, s23, s67);
    columns[0] = PAIRS(ab_xy, cd_xy, s02, s46);
    columns[1] = PAIRS(ab_xy, cd_xy, s13, s57);
    columns[2] = PAIRS(ab_zw, cd_zw, s02, s46);
    columns[3] = PAIRS(ab_zw, cd_zw, s13, s57);
}
#endif

/// From a float4 for each lane to a Float for each component.
INLINE Vec4 transpose(const float4 rows[LANES]) {
#if LANES == 1
    return (Vec4){rows[0].x, rows[0].y, rows[0].z, rows[0].w};
#else
    float8 low[4];
    transpose_eight(rows, low);
#if LANES == 8
    return (Vec4){low[0], low[1], low[2], low[3]};
#else
    float8 high[4];
    transpose_eight(rows + 8, high);
    return (Vec4){(Float)(low[0], high[0]), (Float)(low[1], high[1]), (Float)(low[2], high[2]),
                  (Float)(low[3], high[3])};
#endif
#endif
}

/// table[index]. Every lane's index must be valid, wanted or not.
INLINE Vec4 gather_row(global const float4* table, Int index) {
    float4 rows[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) rows[lane] = table[LANE(uint, index, lane)];
    return transpose(rows);
}

/// PoCL's vload4 reads two halves and joins them.
INLINE float4 load_four(global const float* values) {
#ifdef __x86_64__
    typedef float4 Unaligned __attribute__((aligned(4)));
    return *(global const Unaligned*)values;
#else
    return vload4(0, values);
#endif
}

/// table[index] to table[index + 3].
INLINE Vec4 gather_four(global const float* table, Int index) {
    float4 rows[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) rows[lane] = load_four(table + LANE(uint, index, lane));
    return transpose(rows);
}

INLINE Int gather_int(global const int* table, Int index) {
    Int values;
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) LANE(int, values, lane) = table[LANE(uint, index, lane)];
    return values;
}

/// Asks a CPU to start loading from an address, which need not be valid. The built-in `prefetch` does nothing in PoCL.
INLINE void prefetch_address(global const float* address) {
#if defined(__x86_64__) || defined(__aarch64__)
    __builtin_prefetch((const void*)(size_t)address);
#endif
}

INLINE void prefetch_lanes(global const float* table, Int index) {
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) prefetch_address(table + LANE(uint, index, lane));
}
