// Smooth glass, and rough glass after Walter et al., "Microfacet Models for Refraction through Rough Surfaces" (2007).
// Radiance is not scaled by eta^2 on crossing: over a closed object that cancels.
#pragma once
#include "material/fresnel.cl"
#include "material/ggx.cl"
#include "material/scattering.cl"

typedef struct {
    Vec3 color;  ///< tints what crosses the surface
    Float eta;
    Float alpha;
    Float compensation;
} Glass;

/// Reflects or refracts at `normal`, by Fresnel's odds.
INLINE Vec3 glass_turn(Float eta, Vec3 view, Vec3 normal, Float choice, Mask* reflected) {
    *reflected = choice < dielectric_reflectance(dot3(view, normal), eta);
    return choose(*reflected, reflect(view, normal), refract(view, normal, eta));
}

INLINE Scattering smooth_glass_sample(Glass glass, Vec3 view, Float choice) {
    Mask reflected;
    const Vec3 light = glass_turn(glass.eta, view, vec3(0.0f, 0.0f, 1.0f), choice, &reflected);
    return (Scattering){light, choose(reflected, grey(1.0f), glass.color), (Float)INFINITY};
}

INLINE Response rough_glass_evaluate(Glass glass, Vec3 view, Vec3 light) {
    const Mask reflected = light.z > 0.0f;
    const Vec3 halfway = normalized(add_scaled(view, light, reflected ? 1.0f : glass.eta));
    const Vec3 facet = scale(halfway, times_sign(1.0f, halfway.z));
    const Float view_cosine = dot3(view, facet), light_cosine = dot3(light, facet);

    // Fresnel's odds, times the change of variables from the facet to `light`.
    const Float reflectance = dielectric_reflectance(view_cosine, glass.eta);
    const Float spread = -light_cosine * view_cosine * square(glass.eta / (view_cosine + glass.eta * light_cosine));
    const Float turn = reflected ? 0.25f * reflectance : (1.0f - reflectance) * spread;

    const Float density = ggx_visible_density(glass.alpha, view, facet) * turn;
    const Float value = density * ggx_unshadowed(glass.alpha, view, light) * glass.compensation;
    const Response response = {choose(reflected, grey(value), scale(glass.color, value)), density};
    return choose_response((view_cosine > 0.0f) & (light_cosine * light.z > 0.0f), response, no_response());
}

INLINE Scattering rough_glass_sample(Glass glass, Vec3 view, Polar u, Float choice) {
    Mask reflected;
    const Vec3 light = glass_turn(glass.eta, view, ggx_sample_facet(glass.alpha, view, u), choice, &reflected);
    const Mask on_its_side = reflected == (light.z > 0.0f);
    return scattering_towards(light,
                              choose_response(on_its_side, rough_glass_evaluate(glass, view, light), no_response()));
}
