// Angles in turns, by polynomials good to a float's precision. On a CPU the built-in functions are several times
// slower.
#pragma once
#include "math/vector.cl"

/// The cosine and sine of an angle above -2 turns.
INLINE Vec2 unit_circle(Float turns) {
    // Half turns only change signs; what remains is within a quarter turn of zero, where Taylor's series do.
    const Int half_turns = to_int(2.0f * turns + 4.5f) - 4;
    const Float x = (turns - 0.5f * to_float(half_turns)) * (2.0f * PI);
    const Float xx = x * x;
    Float cosine = 1.0f / 479001600 * xx - 1.0f / 3628800;
    cosine = (((cosine * xx + 1.0f / 40320) * xx - 1.0f / 720) * xx + 1.0f / 24) * xx - 0.5f;
    Float sine = -1.0f / 39916800 * xx + 1.0f / 362880;
    sine = ((sine * xx - 1.0f / 5040) * xx + 1.0f / 120) * xx - 1.0f / 6;
    const Float sign = bits_as_float(half_turns << 31);
    return vec2(times_sign(cosine * xx + 1.0f, sign), times_sign(sine * xx * x + x, sign));
}

/// atan2(y, x) / 2 pi, from -1/2 to 1/2. The coefficients are from Hastings, "Approximations for Digital Computers".
INLINE Float atan2_turns(Float y, Float x) {
    const Float ax = magnitude(x), ay = magnitude(y);
    const Float t = lesser(ax, ay) / greater(greater(ax, ay), FLT_MIN);
    const Float tt = t * t;
    Float series = ((-0.0040540580f * tt + 0.0218612288f) * tt - 0.0559098861f) * tt + 0.0964200441f;
    series = (((series * tt - 0.1390853351f) * tt + 0.1994653599f) * tt - 0.3332985605f) * tt + 0.9999993329f;
    const Float octant = series * (t * (0.5f / PI));
    const Float quadrant = ay > ax ? 0.25f - octant : octant;
    return times_sign(x < 0.0f ? 0.5f - quadrant : quadrant, y);
}
