#pragma once
#include "math/vector.cl"

/// Axes in which a surface's normal is +Z.
typedef struct {
    Vec3 tangent, bitangent, normal;
} Frame;

/// Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
INLINE Frame frame_around(Vec3 n) {
    const Float sign = times_sign(1.0f, n.z);
    const Float a = -1.0f / (sign + n.z);
    const Float b = n.x * n.y * a;
    return (Frame){vec3(1.0f + sign * n.x * n.x * a, sign * b, -sign * n.x), vec3(b, sign + n.y * n.y * a, -n.y), n};
}

INLINE Vec3 to_frame(Frame frame, Vec3 v) {
    return vec3(dot3(v, frame.tangent), dot3(v, frame.bitangent), dot3(v, frame.normal));
}

INLINE Vec3 from_frame(Frame frame, Vec3 v) {
    return add_scaled(add_scaled(scale(frame.tangent, v.x), frame.bitangent, v.y), frame.normal, v.z);
}
