// Transmission into and out of a volume, under pbr's specular layer. That layer has reflected Schlick's share for the
// view. On the denser side glTF takes the share for the refracted ray instead, up to all of the light, and this lobe
// reflects the difference.
#pragma once
#include "material/lobes/rough_glass.cl"

typedef struct {
    Vec3 color;
    Float share, eta, alpha, compensation;
} Solid;

INLINE Solid solid_begin(const Material* material, Layers* layers) {
    const Float share =
        layers->left * material_number(material, PARAMETER_TRANSMISSION) * material_constant(material, PARAMETER_SOLID);
    layers->left -= share;
    const Float ior = apart_from_one(clamped(material_number(material, PARAMETER_IOR), 1.0f / 32, 32.0f));
    const Float eta = layers->from_outside ? ior : 1.0f / ior;
    const Float roughness = material_number(material, PARAMETER_ROUGHNESS);
    return (Solid){material_color(material, PARAMETER_COLOR), share, eta, ggx_alpha(roughness),
                   glass_compensation(layers->tables, layers->view.z, roughness, eta)};
}

INLINE LobeTraits solid_traits(Solid lobe) {
    // What is reflected inside is not tinted.
    return (LobeTraits){LOBE_TRANSMITS, scale(choose(lobe.eta < 1.0f, grey(1.0f), lobe.color), lobe.share), lobe.alpha};
}

/// Of the light that the specular layer left. `fresnel` is the exact reflectance.
INLINE Float solid_reflectance(Solid lobe, Float cosine, Float fresnel) {
    const Float passed = (1.0f - schlick_weight(refracted_cosine(cosine, lobe.eta))) / (1.0f - schlick_weight(cosine));
    return greater(lesser(1.0f - passed, lobe.eta < 1.0f ? fresnel : 0.0f), 0.0f);
}

INLINE BsdfEval solid_evaluate(Solid lobe, Vec3 view, Vec3 light) {
    if (!any_lane(lobe.share > 0.0f)) return zero_eval();
    const Mask reflected = light.z > 0.0f;
    const GlassFacet facet = glass_facet(lobe.eta, view, light);
    const Float fresnel = dielectric_reflectance(facet.view_cosine, lobe.eta);
    const Float reflectance = solid_reflectance(lobe, facet.view_cosine, fresnel);
    const Float per_probability = ggx_visible_pdf(lobe.alpha, view, facet.normal) * (reflected ? 0.25f : facet.spread);

    // A facet returns as much in all as one of rough glass, so that the table for glass holds here too.
    const Vec3 mirrored = reflect(view, facet.normal);
    const Float unshadowed = ggx_unshadowed(lobe.alpha, view, light);
    const Float mirrored_unshadowed = mirrored.z > 0.0f ? ggx_unshadowed(lobe.alpha, view, mirrored) : 0.0f;
    const Float returned = reflected ? reflectance * unshadowed
                                     : (1.0f - fresnel) * unshadowed + (fresnel - reflectance) * mirrored_unshadowed;
    const Float value = per_probability * returned * lobe.compensation * lobe.share;
    const BsdfEval eval = {choose(reflected, grey(value), scale(lobe.color, value)),
                           per_probability * (reflected ? reflectance : 1.0f - reflectance)};
    return only_where(facet.is_possible & (lobe.share > 0.0f), eval);
}

INLINE LobeSample solid_sample(Solid lobe, Vec3 view, LobeRandom random) {
    const Float cosine = dot3(view, random.facet);
    const Float reflectance = solid_reflectance(lobe, cosine, dielectric_reflectance(cosine, lobe.eta));
    const Mask reflected = (random.choice < reflectance) | (reflectance >= 1.0f);
    const Vec3 light = choose(reflected, reflect(view, random.facet), refract(view, random.facet, lobe.eta));
    return (LobeSample){light, reflected == (light.z > 0.0f)};
}
