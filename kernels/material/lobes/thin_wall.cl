// Transmission through a wall too thin to refract: a white reflection, mirrored to the far side and tinted.
#pragma once
#include "material/lobes/clear_wall.cl"
#include "material/reflection.cl"

typedef struct {
    Vec3 albedo;
    Float compensation, alpha;
} ThinWall;

INLINE ThinWall thin_wall_begin(const Material* material, Layers* layers) {
    Float share = layers->left * wall_transmission(material);
    if (USES(material, CLEAR_WALLS)) share = is_clear_wall(material) ? 0.0f : share;
    const Float roughness = material_number(material, PARAMETER_ROUGHNESS);
    layers->left -= share;
    return (ThinWall){scale(material_color(material, PARAMETER_COLOR), share),
                      1.0f + reflection_energy(layers->tables, layers->view.z, roughness).missing,
                      ggx_alpha(roughness)};
}

INLINE LobeTraits thin_wall_traits(ThinWall lobe) { return (LobeTraits){LOBE_TRANSMITS, lobe.albedo, lobe.alpha}; }

INLINE BsdfEval thin_wall_evaluate(ThinWall lobe, Vec3 view, Vec3 light) {
    const Reflection reflection = ggx_reflection(lobe.alpha, view, light);
    return only_where(light.z < 0.0f,
                      (BsdfEval){scale(lobe.albedo, lobe.compensation * reflection.value), reflection.pdf});
}

INLINE LobeSample thin_wall_sample(ThinWall lobe, Vec3 view, LobeRandom random) {
    LobeSample sample = reflect_at(view, random.facet);
    sample.light.z = -sample.light.z;
    return sample;
}
