// Arithmetic that stays one or two instructions on every device. The built-in min, max and floor go to some length
// over NaNs and huge values.
#pragma once
#include "math/lanes.cl"

#define PI 3.14159265359f
#define BELOW_ONE 0x1.fffffep-1f

/// Both give `b` if `a` is NaN.
INLINE Float lesser(Float a, Float b) { return a < b ? a : b; }
INLINE Float greater(Float a, Float b) { return a > b ? a : b; }

INLINE Float clamped(Float x, float low, float high) { return lesser(greater(x, low), high); }
INLINE Float square(Float x) { return x * x; }
INLINE Float lerp(Float a, Float b, Float t) { return a + (b - a) * t; }
INLINE Float magnitude(Float x) { return LANES == 1 ? fabs(x) : bits_as_float(bits_as_int(x) & 0x7fffffff); }

/// By its bits, which no compiler can reason away as it may `x == x`.
INLINE Mask is_finite(Float x) { return (bits_as_int(x) & 0x7fffffff) < 0x7f800000; }
INLINE Mask is_nan(Float x) { return (bits_as_int(x) & 0x7fffffff) > 0x7f800000; }

/// Negates x where `sign` is negative.
INLINE Float times_sign(Float x, Float sign) { return bits_as_float(bits_as_int(x) ^ (bits_as_int(sign) & INT_MIN)); }

/// For what is below zero only by rounding.
INLINE Float safe_sqrt(Float x) { return sqrt(greater(x, 0.0f)); }

INLINE Float inverse_sqrt(Float x) { return LANES == 1 ? rsqrt(x) : 1.0f / sqrt(x); }
