// What the lobes that mirror light at GGX facets have in common.
#pragma once
#include "material/fresnel.cl"
#include "material/ggx.cl"
#include "material/lobe.cl"

typedef struct {
    Float pdf;
    Float value;    ///< for a white facet
    Float schlick;  ///< the weight of its grazing colour
} Reflection;

/// A `light` below the surface counts as its mirror image above, so that a thin wall shares this work.
INLINE Reflection ggx_reflection(Float alpha, Vec3 view, Vec3 light) {
    if (HAS_TRANSMISSION) light.z = magnitude(light.z);
    const Vec3 facet = normalized(add(view, light));
    const Float pdf = ggx_reflection_pdf(alpha, view, facet);
    return (Reflection){pdf, pdf * ggx_unshadowed(alpha, view, light), schlick_weight(dot3(view, facet))};
}

INLINE LobeSample reflect_at(Vec3 view, Vec3 facet) {
    const Vec3 light = reflect(view, facet);
    return (LobeSample){light, light.z > 0.0f};
}

/// With what multiple scattering gives back.
INLINE Float compensated_albedo(ReflectionEnergy energy, Float f0) {
    return lerp(energy.grazing, energy.total, f0) * (1.0f + f0 * energy.missing);
}
