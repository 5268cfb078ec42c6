// What each of a path's random numbers is for.
#pragma once
#include "integrator/path_state.cl"

/// The camera's pairs come first, then one set for each bounce.
enum { DIMENSION_FILTER, DIMENSION_LENS, CAMERA_DIMENSIONS };
enum {
    DIMENSION_LIGHT_AND_LOBE,
    DIMENSION_DIRECTION,
    DIMENSION_JITTER,
    DIMENSION_BLUR,
    DIMENSION_ROULETTE,
    DIMENSION_ALPHA,
    DIMENSION_SHADOW_ALPHA,
    DIMENSION_LIGHT,
    DIMENSION_LIGHT_POINT,
    BOUNCE_DIMENSIONS
};

/// A step inside a body is no bounce. It takes another stream, and so can use the same dimensions again.
INLINE void take_next_stream(Path* path, Mask lanes) {
    path->sampler.stream = lanes ? hash(path->sampler.stream + 0x68e31da4u) : path->sampler.stream;
}

INLINE Int bounce_dimension(const Path* path, int purpose) {
    return path->bounces * BOUNCE_DIMENSIONS + (CAMERA_DIMENSIONS + purpose);
}

INLINE Vec2 pair_for(const Path* path, int purpose) {
    return stratified_pair(path->sampler, bounce_dimension(path, purpose));
}

INLINE UInt bits_for(const Path* path, int purpose) {
    return random_bits(path->sampler, bounce_dimension(path, purpose));
}

INLINE UInt alpha_seed_for(const Path* path, int purpose) {
    return HAS_CUTOUTS ? bits_for(path, purpose) | 1u : (UInt)0;
}

/// The number that picks a lobe.
INLINE Float lobe_choice(const Path* path) { return pair_for(path, DIMENSION_LIGHT_AND_LOBE).y; }
