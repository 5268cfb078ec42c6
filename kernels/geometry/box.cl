// The slab test, for all lanes against one box.
#pragma once
#include "math/vector.cl"

/// Covers the test's rounding, so that no box is missed (Ize, "Robust BVH Ray Traversal", 2013).
#define BOX_SLACK (1.0f + 0x1p-20f)

/// Finite, so that a ray in the plane of a side gives no NaN.
INLINE Float finite_inverse(Float x) { return 1.0f / (magnitude(x) < 1e-24f ? 1e-24f : x); }

INLINE Vec3 inverse_direction(Vec3 direction) {
    return vec3(finite_inverse(direction.x), finite_inverse(direction.y), finite_inverse(direction.z));
}

INLINE Mask enters_box(Vec3 origin, Vec3 inverse_direction, float4 low, float4 high, Float limit) {
    const Vec3 a = multiply(subtract(broadcast(low), origin), inverse_direction),
               b = multiply(subtract(broadcast(high), origin), inverse_direction);
    const Float entry = greater(greater(lesser(a.x, b.x), lesser(a.y, b.y)), greater(lesser(a.z, b.z), 0.0f));
    const Float exit = lesser(lesser(greater(a.x, b.x), greater(a.y, b.y)), lesser(greater(a.z, b.z), limit));
    return entry <= exit * BOX_SLACK;
}
