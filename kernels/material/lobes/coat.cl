// A clear coat. It passes on exactly the light that it does not reflect towards the view.
#pragma once
#include "material/reflection.cl"

#define COAT_REFLECTANCE 0.04f

typedef struct {
    Float strength, albedo, alpha;
} Coat;

INLINE Coat coat_begin(const Material* material, Layers* layers) {
    const Float amount = material_number(material, PARAMETER_CLEARCOAT) * layers->left;
    const Float roughness = material_number(material, PARAMETER_CLEARCOAT_ROUGHNESS);
    const ReflectionEnergy energy = reflection_energy(layers->tables, layers->view.z, roughness);
    const Float albedo = amount * compensated_albedo(energy, COAT_REFLECTANCE);
    layers->left -= albedo;
    return (Coat){amount * (1.0f + COAT_REFLECTANCE * energy.missing), albedo, ggx_alpha(roughness)};
}

INLINE LobeTraits coat_traits(Coat lobe) { return (LobeTraits){LOBE_HIGHLIGHT, grey(lobe.albedo), lobe.alpha}; }

INLINE Response coat_evaluate(Coat lobe, Vec3 view, Vec3 light) {
    const Reflection reflection = ggx_reflection(lobe.alpha, view, light);
    const Float value = lobe.strength * lerp(COAT_REFLECTANCE, 1.0f, reflection.schlick) * reflection.value;
    return only_where(light.z > 0.0f, (Response){grey(value), reflection.density});
}

INLINE Turn coat_sample(Coat lobe, Vec3 view, LobeDraw draw) { return reflect_at(view, draw.facet); }
