// Polished pbr metal and glass, taken as perfectly smooth. That is enough for the denoiser's guides, and spares their
// kernel the lobes.
#pragma once
#include "material/bsdf.cl"

/// A rougher surface blurs what it shows, and its guide would be noise.
#define POLISHED_ROUGHNESS 0.05f

/// Whether the material shows other things rather than a colour of its own.
INLINE Mask is_polished(const Material* material) {
    const Float diffuse = (1.0f - material_number(material, PARAMETER_METALLIC)) *
                          (1.0f - material_number(material, PARAMETER_TRANSMISSION));
    return (material_kind(material) == MATERIAL_PBR) & (diffuse < 0.25f) &
           (material_number(material, PARAMETER_ROUGHNESS) <= POLISHED_ROUGHNESS);
}

INLINE BsdfSample polished_sample(const Material* material, Vec3 view, Mask from_outside, Float choice) {
    const Float metallic = material_number(material, PARAMETER_METALLIC);
    const Mask solid = USES(material, SOLID) ? material_constant(material, PARAMETER_SOLID) > 0.0f : NO_LANES;
    Layers layers = {view, from_outside | !solid};
    const SmoothGlass glass = smooth_glass_begin(material, &layers);
    const LobeSample sample =
        glass_sample(glass, view, vec3(0.0f, 0.0f, 1.0f), (choice - metallic) / (1.0f - metallic));
    const Mask metal = choice < metallic;
    const Vec3 of_glass = choose(solid | (sample.light.z > 0.0f), sample.light, negate(view));
    const Vec3 light = choose(metal, vec3(-view.x, -view.y, view.z), of_glass);
    return (BsdfSample){light, choose(metal, glass.color, sample.weight), (Float)INFINITY,
                        .flags = SCATTER_SMOOTH | side_of_scattering(light)};
}
