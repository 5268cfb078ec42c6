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
#define LANE_PLACES(a, b, c, d) a, b, c, d, a + 4, b + 4, c + 4, d + 4
#if LANES == 16
#define IN_FOURS(a, b, c, d) LANE_PLACES(a, b, c, d), LANE_PLACES(a + 8, b + 8, c + 8, d + 8)
#else
#define IN_FOURS LANE_PLACES
#endif

// Shuffles that stay inside each 128 bits, where they are cheapest. PoCL takes OpenCL's own spelling apart into many
// more.
#ifdef __x86_64__
#define SHUFFLED(first, second, a, b, c, d) __builtin_shufflevector(first, second, IN_FOURS(a, b, c, d))
#define JOINED_8(low, high) __builtin_shufflevector(low, high, LANE_PLACES(0, 1, 2, 3))
#define JOINED_16(low, high) __builtin_shufflevector(low, high, IN_FOURS(0, 1, 2, 3))
#else
#define SHUFFLED(first, second, a, b, c, d) shuffle2(first, second, (UInt)(IN_FOURS(a, b, c, d)))
#define JOINED_8(low, high) (float8)(low, high)
#define JOINED_16(low, high) (float16)(low, high)
#endif

/// Keeps the compiler from merging the shuffles before and after it into dearer ones. An empty `asm` would do the same,
/// but PoCL 5.0 aborts on any that is inlined into a kernel.
INLINE Float fenced(Float value) {
#if (LANES == 16 && defined(__AVX512F__) || LANES == 8 && defined(__AVX__)) && __clang_major__ >= 13
#pragma clang fp reassociate(on)  // or the fence is left out; there is no arithmetic here for it to change
    return __arithmetic_fence(value);
#else
    return value;
#endif
}

/// Every fourth row, side by side.
INLINE Float joined_rows(const float4* rows) {
#if LANES == 8
    return fenced(JOINED_8(rows[0], rows[4]));
#else
    return fenced(JOINED_16(JOINED_8(rows[0], rows[4]), JOINED_8(rows[8], rows[12])));
#endif
}

/// Transposes each block of four lanes by four components.
INLINE Vec4 transposed_in_fours(Vec4 v) {
    const Float ab_xy = SHUFFLED(v.x, v.y, 0, LANES, 1, LANES + 1),
                ab_zw = SHUFFLED(v.x, v.y, 2, LANES + 2, 3, LANES + 3);
    const Float cd_xy = SHUFFLED(v.z, v.w, 0, LANES, 1, LANES + 1),
                cd_zw = SHUFFLED(v.z, v.w, 2, LANES + 2, 3, LANES + 3);
    return (Vec4){SHUFFLED(ab_xy, cd_xy, 0, 1, LANES, LANES + 1), SHUFFLED(ab_xy, cd_xy, 2, 3, LANES + 2, LANES + 3),
                  SHUFFLED(ab_zw, cd_zw, 0, 1, LANES, LANES + 1), SHUFFLED(ab_zw, cd_zw, 2, 3, LANES + 2, LANES + 3)};
}
#endif

/// From a float4 for each lane to a Float for each component.
INLINE Vec4 transpose(const float4 rows[LANES]) {
#if LANES == 1
    return (Vec4){rows[0].x, rows[0].y, rows[0].z, rows[0].w};
#else
    return transposed_in_fours(
        (Vec4){joined_rows(rows), joined_rows(rows + 1), joined_rows(rows + 2), joined_rows(rows + 3)});
#endif
}

/// The reverse.
INLINE void to_rows(Vec4 v, float4 rows[LANES]) {
#if LANES == 1
    rows[0] = (float4)(v.x, v.y, v.z, v.w);
#else
    Vec4 fours = transposed_in_fours(v);
#pragma unroll
    for (int i = 0; i < LANES / 4; ++i) {
        rows[4 * i] = LANE(float4, fours.x, i);
        rows[4 * i + 1] = LANE(float4, fours.y, i);
        rows[4 * i + 2] = LANE(float4, fours.z, i);
        rows[4 * i + 3] = LANE(float4, fours.w, i);
    }
#endif
}

/// table[index]. Every lane's index must be valid, wanted or not.
REUSED_IF_WIDE Vec4 gather_row(global const float4* table, Int index) {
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
REUSED_IF_WIDE Vec4 gather_four(global const float* table, Int index) {
    float4 rows[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) rows[lane] = load_four(table + LANE(uint, index, lane));
    return transpose(rows);
}

REUSED_IF_WIDE Int gather_int(global const int* table, Int index) {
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
