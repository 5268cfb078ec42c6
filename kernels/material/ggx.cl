// The GGX distribution of microfacets, with Smith's height-correlated masking (Heitz, 2014).
#pragma once
#include "sampling/warp.cl"

/// The smallest alpha looks like a mirror even beside a sun, and spares the lobes a smooth case of their own.
INLINE Float ggx_alpha(Float roughness) { return greater(square(roughness), 2e-5f); }

/// The root of pi D, from the squares of the facet's sine and of alpha times its cosine.
INLINE Float ggx_root(Float alpha, Float across, Float along) { return alpha / (across + along); }

/// D. Written with x and y, since 1 - z^2 has no digits left in a sharp highlight.
INLINE Float ggx_distribution(Float alpha, Vec3 facet) {
    return square(ggx_root(alpha, square(facet.x) + square(facet.y), square(alpha * facet.z))) * (1.0f / PI);
}

/// |z| (1 + 2 Lambda), with Smith's Lambda.
INLINE Float ggx_stretched_length(Float alpha, Vec3 w) {
    return sqrt(square(alpha) * (square(w.x) + square(w.y)) + square(w.z));
}

/// The pdf of the facets that `view` sees, over the cosine between the two: G1 D / view.z.
INLINE Float ggx_visible_pdf(Float alpha, Vec3 view, Vec3 facet) {
    return 2.0f * ggx_distribution(alpha, facet) / (view.z + ggx_stretched_length(alpha, view));
}

/// G2 / G1: the share of the facets seen from `view` that `light` sees too.
INLINE Float ggx_unshadowed(Float alpha, Vec3 view, Vec3 light) {
    const Float view_length = ggx_stretched_length(alpha, view), height = magnitude(light.z);
    return (view.z + view_length) * height / (view_length * height + ggx_stretched_length(alpha, light) * view.z);
}

/// Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps" (2023).
INLINE Vec3 ggx_sample_facet(Float alpha, Vec3 view, Polar u) {
    const Vec3 stretched = normalized(vec3(alpha * view.x, alpha * view.y, view.z));
    const Vec3 halfway = add(stretched, spherical_cap(u, 1.0f + stretched.z));
    return normalized(vec3(alpha * halfway.x, alpha * halfway.y, greater(halfway.z, 1e-9f)));
}

/// The pdf of reflecting `view` at `facet`.
INLINE Float ggx_reflection_pdf(Float alpha, Vec3 view, Vec3 facet) {
    return 0.25f * ggx_visible_pdf(alpha, view, facet);
}
