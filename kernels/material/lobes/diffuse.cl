// Lambert's, with all the light that is left.
#pragma once
#include "material/lobe.cl"

typedef struct {
    Vec3 color;
} Diffuse;

INLINE Diffuse diffuse_begin(const Material* material, Layers* layers) {
    return (Diffuse){scale(material_color(material, PARAMETER_COLOR), layers->left)};
}

INLINE LobeTraits diffuse_traits(Diffuse lobe) { return (LobeTraits){LOBE_DIFFUSE, lobe.color}; }

INLINE BsdfEval diffuse_evaluate(Diffuse lobe, Vec3 view, Vec3 light) {
    const Float pdf = greater(light.z, 0.0f) * (1.0f / PI);
    return (BsdfEval){scale(lobe.color, pdf), pdf};
}

INLINE LobeSample diffuse_sample(Diffuse lobe, Vec3 view, LobeRandom random) {
    return (LobeSample){cosine_hemisphere(random.point), ALL_LANES};
}
