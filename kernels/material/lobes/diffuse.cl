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

INLINE Response diffuse_evaluate(Diffuse lobe, Vec3 view, Vec3 light) {
    const Float density = greater(light.z, 0.0f) * (1.0f / PI);
    return (Response){scale(lobe.color, density), density};
}

INLINE Turn diffuse_sample(Diffuse lobe, Vec3 view, LobeDraw draw) {
    return (Turn){cosine_hemisphere(draw.point), ALL_LANES};
}
