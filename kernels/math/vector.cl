#pragma once
#include "math/scalar.cl"

typedef struct {
    Float x, y;
} Vec2;

/// A point, a direction or an RGB colour for each lane.
typedef struct {
    Float x, y, z;
} Vec3;

INLINE Vec2 vec2(Float x, Float y) { return (Vec2){x, y}; }
INLINE Vec3 vec3(Float x, Float y, Float z) { return (Vec3){x, y, z}; }
INLINE Vec3 grey(Float level) { return vec3(level, level, level); }

/// The same xyz in every lane.
INLINE Vec3 broadcast(float4 v) { return vec3(v.x, v.y, v.z); }

INLINE Vec3 add(Vec3 a, Vec3 b) { return vec3(a.x + b.x, a.y + b.y, a.z + b.z); }
INLINE Vec3 subtract(Vec3 a, Vec3 b) { return vec3(a.x - b.x, a.y - b.y, a.z - b.z); }
INLINE Vec3 multiply(Vec3 a, Vec3 b) { return vec3(a.x * b.x, a.y * b.y, a.z * b.z); }
INLINE Vec3 scale(Vec3 a, Float s) { return vec3(a.x * s, a.y * s, a.z * s); }
INLINE Vec3 negate(Vec3 a) { return vec3(-a.x, -a.y, -a.z); }

/// a + b s
INLINE Vec3 add_scaled(Vec3 a, Vec3 b, Float s) { return vec3(a.x + b.x * s, a.y + b.y * s, a.z + b.z * s); }

/// Exactly `a` at 0 and `b` at 1, however much they differ.
INLINE Vec3 blend(Vec3 a, Vec3 b, Float t) { return add_scaled(scale(a, 1.0f - t), b, t); }

INLINE Float dot3(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
INLINE Vec3 cross3(Vec3 a, Vec3 b) { return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x); }
INLINE Vec3 normalized(Vec3 a) { return scale(a, inverse_sqrt(dot3(a, a))); }
INLINE Float largest(Vec3 a) { return greater(greater(a.x, a.y), a.z); }
INLINE Float smallest(Vec3 a) { return lesser(lesser(a.x, a.y), a.z); }
INLINE Float luminance(Vec3 rgb) { return 0.2126f * rgb.x + 0.7152f * rgb.y + 0.0722f * rgb.z; }

/// `mask ? a : b`
INLINE Vec3 choose(Mask mask, Vec3 a, Vec3 b) { return vec3(mask ? a.x : b.x, mask ? a.y : b.y, mask ? a.z : b.z); }

/// a / b, or `fallback` in the components where b is 0.
INLINE Vec3 divided_or(Vec3 a, Vec3 b, Vec3 fallback) {
    return vec3(b.x > 0.0f ? a.x / b.x : fallback.x, b.y > 0.0f ? a.y / b.y : fallback.y,
                b.z > 0.0f ? a.z / b.z : fallback.z);
}

/// Both `direction` and the result point away from the surface.
INLINE Vec3 reflect(Vec3 direction, Vec3 normal) {
    return add_scaled(negate(direction), normal, 2.0f * dot3(direction, normal));
}
