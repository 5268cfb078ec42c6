// `eta` is the index of refraction beyond the surface over the one on the side of `view`.
#pragma once
#include "math/vector.cl"

/// Schlick's reflectance is f0 + (1 - f0) times this.
INLINE Float schlick_weight(Float cosine) {
    const Float x = greater(1.0f - cosine, 0.0f);
    return square(square(x)) * x;
}

INLINE Float head_on_reflectance(Float eta) { return square((eta - 1.0f) / (eta + 1.0f)); }

/// By Snell's law; 0 under total reflection.
INLINE Float refracted_cosine(Float cosine, Float eta) {
    // Arranged so that an eta of 1 returns even a grazing cosine unharmed.
    return safe_sqrt(square(cosine) + (eta - 1.0f) * (eta + 1.0f)) / eta;
}

/// Fresnel's equations for unpolarised light.
INLINE Float dielectric_reflectance(Float cosine, Float eta) {
    const Float beyond = refracted_cosine(cosine, eta);
    const Float perpendicular = (cosine - eta * beyond) / (cosine + eta * beyond);
    const Float parallel = (eta * cosine - beyond) / (eta * cosine + beyond);
    return lesser(0.5f * (square(perpendicular) + square(parallel)), 1.0f);
}

INLINE Vec3 refract(Vec3 view, Vec3 normal, Float eta) {
    const Float cosine = dot3(view, normal);
    return add_scaled(scale(view, -1.0f / eta), normal, cosine / eta - refracted_cosine(cosine, eta));
}
