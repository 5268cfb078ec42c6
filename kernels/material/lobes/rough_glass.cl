// Facets of smooth glass, after Walter et al., "Microfacet Models for Refraction through Rough Surfaces" (2007).
#pragma once
#include "material/ggx.cl"
#include "material/lobes/smooth_glass.cl"

typedef struct {
    SmoothGlass facet;
    Float alpha;
    Float compensation;
} RoughGlass;

/// Nearer to 1, an index leaves the formulas no digits to work with.
INLINE Float apart_from_one(Float ior) { return magnitude(ior - 1.0f) < 1e-3f ? 1.001f : ior; }

/// The facet that reflects or refracts `view` into `light`.
typedef struct {
    Vec3 normal;
    Float view_cosine;
    Float spread;  ///< the change of variables from the facet to a refracted `light`
    Mask is_possible;
} GlassFacet;

INLINE GlassFacet glass_facet(Float eta, Vec3 view, Vec3 light) {
    const Vec3 halfway = normalized(add_scaled(view, light, light.z > 0.0f ? 1.0f : eta));
    const Vec3 normal = scale(halfway, times_sign(1.0f, halfway.z));
    const Float view_cosine = dot3(view, normal), light_cosine = dot3(light, normal);
    return (GlassFacet){normal, view_cosine,
                        -light_cosine * view_cosine * square(eta / (view_cosine + eta * light_cosine)),
                        (view_cosine > 0.0f) & (light_cosine * light.z > 0.0f)};
}

INLINE RoughGlass rough_glass_begin(const Material* material, Layers* layers) {
    const SmoothGlass facet = smooth_glass_begin(material, layers);
    const Float roughness = material_number(material, PARAMETER_ROUGHNESS);
    return (RoughGlass){facet, ggx_alpha(roughness),
                        glass_compensation(layers->tables, layers->view.z, roughness, facet.eta)};
}

INLINE LobeTraits rough_glass_traits(RoughGlass lobe) {
    return (LobeTraits){LOBE_TRANSMITS, lobe.facet.color, lobe.alpha};
}

INLINE BsdfEval rough_glass_evaluate(RoughGlass lobe, Vec3 view, Vec3 light) {
    const Float eta = lobe.facet.eta;
    const Mask reflected = light.z > 0.0f;
    const GlassFacet facet = glass_facet(eta, view, light);

    // The probability of this side, times the change of variables from the facet to `light`.
    const Float reflectance = dielectric_reflectance(facet.view_cosine, eta);
    const Float turn = reflected ? 0.25f * reflectance : (1.0f - reflectance) * facet.spread;

    const Float pdf = ggx_visible_pdf(lobe.alpha, view, facet.normal) * turn;
    const Float value = pdf * ggx_unshadowed(lobe.alpha, view, light) * lobe.compensation;
    const BsdfEval eval = {choose(reflected, grey(value), scale(lobe.facet.color, value)), pdf};
    return only_where(facet.is_possible, eval);
}

INLINE LobeSample rough_glass_sample(RoughGlass lobe, Vec3 view, LobeRandom random) {
    return glass_sample(lobe.facet, view, random.facet, random.choice);
}
