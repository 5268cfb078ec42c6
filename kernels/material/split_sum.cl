#pragma once
#include "material/fresnel.cl"
#include "material/ggx.cl"
#include "sampling/sobol.cl"

/// The same points for every entry of a table, so that it is smooth.
INLINE Polar nth_point(uint n) { return polar_from_square(stratified_pair(sampler_at(0u, n), 0)); }

/// What white facets reflect in one bounce: in x all of it, and in y the part that has Schlick's grazing colour.
INLINE Vec2 integrate_reflection(Float alpha, Vec3 view, uint samples) {
    Float total = 0.0f, grazing = 0.0f;
    for (uint n = 0; n < samples; ++n) {
        const Vec3 facet = ggx_sample_facet(alpha, view, nth_point(n)), light = reflect(view, facet);
        const Float weight = light.z > 0.0f ? ggx_unshadowed(alpha, view, light) : 0.0f;
        total += weight;
        grazing += weight * schlick_weight(dot3(view, facet));
    }
    return vec2(total / (float)samples, grazing / (float)samples);
}
