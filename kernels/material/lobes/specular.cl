// The reflection of glTF's metal and of its dielectric. They are one lobe, since Schlick's Fresnel is linear in f0. The
// dielectric passes on exactly the light that it does not reflect towards the view.
#pragma once
#include "material/lobes/anisotropy.cl"
#include "material/lobes/specular_color.cl"

typedef struct {
    Vec3 head_on, grazing;  ///< a facet's colour is head_on + grazing * Schlick's weight
    Vec3 albedo;
    Facets facets;
} Specular;

INLINE Specular specular_begin(const Material* material, Layers* layers) {
    const Vec3 color = material_color(material, PARAMETER_COLOR);
    const Float metallic = material_number(material, PARAMETER_METALLIC);
    const Vec3 f0 = tinted_reflectance(material);
    const Float strength = specular_strength(material);
    const ReflectionEnergy energy = facets_energy(material, layers);

    const Float dielectric_share = layers->left * (1.0f - metallic);
    const Vec3 metal = scale(add_scaled(grey(1.0f), color, energy.missing), layers->left * metallic);
    const Vec3 dielectric = scale(add_scaled(grey(1.0f), f0, energy.missing), dielectric_share * strength);
    const Vec3 head_on = add(multiply(metal, color), multiply(dielectric, f0));
    const Vec3 grazing = subtract(add(metal, dielectric), head_on);
    layers->left = dielectric_share * greater(1.0f - strength * compensated_albedo(energy, largest(f0)), 0.0f);
    if (USES(material, IRIDESCENCE)) layers->left += layers->under_film;
    return (Specular){head_on, grazing, add_scaled(scale(head_on, energy.total), grazing, energy.grazing),
                      facets_of(material)};
}

INLINE LobeTraits specular_traits(Specular lobe) {
    return (LobeTraits){LOBE_HIGHLIGHT, lobe.albedo, lobe.facets.alpha.y};
}

INLINE BsdfEval specular_evaluate(Specular lobe, Vec3 view, Vec3 light) {
    const Reflection reflection = facets_reflection(lobe.facets, view, light);
    const Vec3 value = scale(add_scaled(lobe.head_on, lobe.grazing, reflection.schlick), reflection.value);
    return only_where(light.z > 0.0f, (BsdfEval){value, reflection.pdf});
}

INLINE LobeSample specular_sample(Specular lobe, Vec3 view, LobeRandom random) {
    return facets_sample(lobe.facets, view, random);
}
