// The fibres of Conty and Kulla, "Production Friendly Microfacet Sheen BRDF" (2017), as KHR_materials_sheen has them.
#pragma once
#include "sampling/warp.cl"

/// Below this the lobe is a ring on the horizon, too thin to see or to tabulate.
#define LEAST_SHEEN_ROUGHNESS 0.07f

INLINE Float power_of(Float x, Float exponent) { return exp2(exponent * log2(greater(x, FLT_MIN))); }

/// The paper's fit of the logarithm of Lambda, for a cosine up to a half.
INLINE Float charlie_fit(Float alpha, Float cosine) {
    const Float t = square(1.0f - alpha);
    const Float bend = lerp(3.82987f, 3.32435f, t) * power_of(cosine, lerp(0.19823f, 0.16801f, t));
    return lerp(21.5473f, 25.3245f, t) / (1.0f + bend) - lerp(1.97760f, 1.27393f, t) * cosine -
           lerp(4.32054f, 4.85967f, t);
}

/// The fibres as seen from one direction.
typedef struct {
    Float alpha;
    Float fit_at_half;
    Float masking;  ///< 1 + Lambda of the view
} Charlie;

INLINE Float charlie_lambda(Charlie fibres, Float cosine) {
    const Float fit = charlie_fit(fibres.alpha, lesser(cosine, 1.0f - cosine));
    return exp(cosine < 0.5f ? fit : 2.0f * fibres.fit_at_half - fit);
}

INLINE Charlie charlie_from(Float roughness, Vec3 view) {
    Charlie fibres = {square(roughness), charlie_fit(square(roughness), 0.5f)};
    fibres.masking = 1.0f + charlie_lambda(fibres, view.z);
    return fibres;
}

/// For white fibres, times the cosine at `light`.
INLINE Float charlie_value(Charlie fibres, Vec3 view, Vec3 light) {
    const Vec3 halfway = add(view, light);
    const Float sine_squared = (square(halfway.x) + square(halfway.y)) / greater(dot3(halfway, halfway), FLT_MIN);
    const Float sharpness = 0.5f / fibres.alpha;
    const Float distribution = (1.0f + sharpness) * power_of(sine_squared, sharpness) * (1.0f / PI);
    return distribution / (4.0f * view.z * (fibres.masking + charlie_lambda(fibres, light.z)));
}

// Most facets would mirror the view into the surface. So the light is drawn directly, with a height that falls off
// over the lobe's own reach above the horizon.

INLINE Float charlie_reach(Float roughness) { return 3.0f * roughness; }

INLINE Float low_direction_pdf(Float reach, Float height) {
    return reach * (1.0f + reach) / square(height + reach) * (0.5f / PI);
}

INLINE Vec3 low_direction(Float reach, Polar u) {
    const Float height = reach * u.radial / (1.0f + reach - u.radial), radius = safe_sqrt(1.0f - square(height));
    return vec3(radius * u.circle.x, radius * u.circle.y, height);
}
