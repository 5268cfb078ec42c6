// GGX with one alpha along x and another along y. The functions answer to those of material/ggx.cl.
#pragma once
#include "material/ggx.cl"

/// As KHR_materials_anisotropy has it: rougher along x, and unchanged along y.
INLINE Vec2 stretched_alpha(Float roughness, Float anisotropy) {
    const Float alpha = ggx_alpha(roughness);
    return vec2(lerp(alpha, 1.0f, square(anisotropy)), alpha);
}

INLINE Vec3 stretched(Vec2 alpha, Vec3 w) { return vec3(alpha.x * w.x, alpha.y * w.y, w.z); }

INLINE Float stretched_length(Vec2 alpha, Vec3 w) { return sqrt(dot3(stretched(alpha, w), stretched(alpha, w))); }

INLINE Float stretched_reflection_pdf(Vec2 alpha, Vec3 view, Vec3 facet) {
    const Float spread = square(facet.x / alpha.x) + square(facet.y / alpha.y) + square(facet.z);
    return (0.5f / PI) / (alpha.x * alpha.y * square(spread) * (view.z + stretched_length(alpha, view)));
}

INLINE Float stretched_unshadowed(Vec2 alpha, Vec3 view, Vec3 light) {
    const Float view_length = stretched_length(alpha, view), height = magnitude(light.z);
    return (view.z + view_length) * height / (view_length * height + stretched_length(alpha, light) * view.z);
}

INLINE Vec3 stretched_sample_facet(Vec2 alpha, Vec3 view, Polar u) {
    const Vec3 upright = normalized(stretched(alpha, view));
    Vec3 halfway = add(upright, spherical_cap(u, 1.0f + upright.z));
    halfway.z = greater(halfway.z, 1e-9f);
    return normalized(stretched(alpha, halfway));
}
