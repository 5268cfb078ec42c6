// Owen-scrambled Sobol points, after Burley, "Practical Hash-based Owen Scrambling" (2020). Every pair of dimensions
// is the first two of Sobol's, in an order and with a scramble of its own.
#pragma once
#include "math/vector.cl"
#include "sampling/random.cl"

/// Names one sample. All its random numbers are functions of this and of the dimension.
typedef struct {
    UInt stream;          ///< a hash of seed, pixel and sample group
    UInt reversed_index;  ///< the sample's place in its group, bits reversed
} Sampler;

INLINE UInt reverse_bits(UInt x) {
#if LANES == 1 && defined(__NV_CL_C_VERSION)  // other compilers know the idiom below
    return __builtin_bitreverse32(x);
#else
    x = (x >> 1 & 0x55555555u) | (x & 0x55555555u) << 1;
    x = (x >> 2 & 0x33333333u) | (x & 0x33333333u) << 2;
    x = (x >> 4 & 0x0f0f0f0fu) | (x & 0x0f0f0f0fu) << 4;
    x = (x >> 8 & 0x00ff00ffu) | (x & 0x00ff00ffu) << 8;
    return x >> 16 | x << 16;
#endif
}

/// Flips each bit by a hash of the key and the bits below it. Vegdahl's constants for Laine and Karras' permutation.
INLINE UInt scramble(UInt x, UInt key) {
    x ^= x * 0x3d20adeau;
    x = (x + key) * (key >> 16 | 1u);
    x ^= x * 0x05526c56u;
    return x ^ x * 0x53a22864u;
}

/// Sobol's second dimension, first digit in the lowest bit: the index times Pascal's triangle, modulo 2.
INLINE UInt sobol_second_digits(UInt index) {
    index ^= index >> 1 & 0x55555555u;
    index ^= index >> 2 & 0x33333333u;
    index ^= index >> 4 & 0x0f0f0f0fu;
    index ^= index >> 8 & 0x00ff00ffu;
    return index ^ index >> 16;
}

INLINE UInt sampler_stream(uint seed, UInt pixel, UInt group) {
    // The hash of 0 is 0, which would leave the first pixel of seed 0 unscrambled.
    return hash(hash(pixel + hash(seed ^ 0x5bd1e995u)) ^ (seed * 4u + group));
}

INLINE Sampler sampler_at(UInt stream, UInt index) { return (Sampler){stream, reverse_bits(index)}; }

INLINE UInt dimension_key(Sampler sampler, Int dimension) {
    return hash(sampler.stream + bits_as_uint(dimension) * 0x9e3779b9u);
}

/// Two numbers that are stratified together over the samples of a group.
REUSED_IF_WIDE Vec2 stratified_pair(Sampler sampler, Int dimension) {
    const UInt key = dimension_key(sampler, dimension);
    const UInt index = reverse_bits(scramble(sampler.reversed_index, key));
    const UInt x = scramble(index, derive_key(key, 0xa511e9b3u));
    const UInt y = scramble(sobol_second_digits(index), derive_key(key, 0x63d83595u));
    return vec2(unit_float(reverse_bits(x)), unit_float(reverse_bits(y)));
}

/// Plain random bits, for choices that gain nothing from stratification.
INLINE UInt random_bits(Sampler sampler, Int dimension) {
    return dimension_key((Sampler){sampler.stream ^ sampler.reversed_index}, dimension);
}
