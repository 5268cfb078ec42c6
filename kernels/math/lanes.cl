// The tracer is written once, over types that hold a value for each of LANES paths: float on a GPU, which runs
// work-items side by side by itself, and float8 or float16 on a CPU, which does not.
//
// Lanes cannot branch apart. A comparison gives a Mask; `mask ? a : b` picks lane by lane, `&`, `|` and `!` combine
// masks, and `if (any_lane(mask))` skips work that no lane needs. Such an `if` must never change what a lane
// computes, or a pixel would depend on its neighbours.
#pragma once

#define INLINE static inline __attribute__((always_inline))

/// For the body of a large kernel. PoCL compiles a kernel three times over, but a function that it calls only once.
/// A GPU gains by inlining, but its compiler takes long over that.
#if defined(__x86_64__) || HAS_COMPACT_CODE
#define KERNEL_BODY static __attribute__((noinline))
#else
#define KERNEL_BODY INLINE
#endif

/// For a function with many callers. A copy for each runs faster, and compact code compiles it once. For one that
/// seldom runs, COLD leaves the choice to the compiler.
#if HAS_COMPACT_CODE
#define REUSED static __attribute__((noinline))
#define COLD REUSED
#else
#define REUSED INLINE
#define COLD static
#endif

/// For one that is large only with several lanes.
#if LANES == 1
#define REUSED_IF_WIDE INLINE
#else
#define REUSED_IF_WIDE REUSED
#endif

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)
#if LANES == 1
#define WIDE(name) name
#else
#define WIDE(name) JOIN(name, LANES)
#endif

typedef WIDE(float) Float;
typedef WIDE(int) Int;
typedef WIDE(uint) UInt;
typedef Int Mask;

#define to_float WIDE(convert_float)
#define to_int WIDE(convert_int)
#define bits_as_float WIDE(as_float)
#define bits_as_int WIDE(as_int)
#define bits_as_uint WIDE(as_uint)

#define NO_LANES ((Int)0)
#define ALL_LANES (!NO_LANES)

/// One lane of a variable, to read or to assign.
#define LANE(type, variable, index) (((type*)&(variable))[LANES == 1 ? 0 : (index)])

/// Bit i is set if lane i is.
INLINE uint lane_bits(Mask mask) {
#if LANES == 1
    return mask != 0;
#elif LANES == 8 && defined(__AVX__)
    return __builtin_ia32_movmskps256(as_float8(mask));
#elif LANES == 16 && defined(__AVX512DQ__)
    return __builtin_ia32_cvtd2mask512(mask);
#elif LANES == 16 && defined(__AVX__)
    return __builtin_ia32_movmskps256(as_float8(mask.lo)) | __builtin_ia32_movmskps256(as_float8(mask.hi)) << 8;
#else
    uint bits = 0;
    for (int lane = 0; lane < LANES; ++lane) bits |= (uint)(LANE(int, mask, lane) != 0) << lane;
    return bits;
#endif
}

INLINE bool any_lane(Mask mask) { return lane_bits(mask) != 0; }

INLINE int lowest_bit(uint bits) { return popcount(~bits & (bits - 1)); }

/// Runs the next statement for each bit that is set, with its place.
#define FOR_EACH_BIT(place, bits) \
    for (uint bits_left = (bits), place; place = lowest_bit(bits_left), bits_left != 0; bits_left &= bits_left - 1)

/// For work that has no wide form.
#define FOR_EACH_LANE(lane, mask) FOR_EACH_BIT(lane, lane_bits(mask))

#if LANES == 1
#define FOR_EACH_LANE_OF_BITS(lane, bits) for (uint lane = 0, is_set = (bits); is_set; is_set = 0)
#else
#define FOR_EACH_LANE_OF_BITS FOR_EACH_BIT
#endif

/// 0, 1, 2 ...
INLINE Int lane_numbers(void) {
    Int numbers;
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) LANE(int, numbers, lane) = lane;
    return numbers;
}

/// The reverse of `lane_bits`.
INLINE Mask lanes_of(uint bits) { return ((Int)bits >> lane_numbers() & 1) != 0; }
