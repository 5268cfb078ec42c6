// How widely a material scatters around one direction. That is not the same as the kind of its lobe: a glossy lobe may
// be as wide as a diffuse one, or as narrow as a mirror. A path that has scattered widely no longer shows an image, and
// a narrow lobe would show each photon as a speck.
//
// The width is one over the pdf of all lobes together. So a path from the camera, a photon and the gathering that joins
// them agree on it for any pair of directions, whichever lobe drew them.
#pragma once
#include "math/scalar.cl"

enum { WIDTH_NARROW, WIDTH_MEDIUM, WIDTH_WIDE };

/// In steradians.
#define LEAST_MEDIUM_WIDTH 0.001f
#define LEAST_WIDE_WIDTH 0.25f

INLINE Int scattering_width(Float pdf) {
    return pdf < 1.0f / LEAST_WIDE_WIDTH     ? (Int)WIDTH_WIDE
           : pdf < 1.0f / LEAST_MEDIUM_WIDTH ? (Int)WIDTH_MEDIUM
                                             : (Int)WIDTH_NARROW;
}

/// 1 for a wide scattering, and otherwise its width over the least of those.
INLINE Float relative_width(Float pdf) { return lesser((1.0f / LEAST_WIDE_WIDTH) / pdf, 1.0f); }
