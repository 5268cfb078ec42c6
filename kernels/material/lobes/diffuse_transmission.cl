// Lambert's on the far side of a thin wall, as of a leaf. It takes its share from the diffuse reflection.
#pragma once
#include "material/lobes/diffuse.cl"

typedef Diffuse DiffuseTransmission;

INLINE DiffuseTransmission diffuse_transmission_begin(const Material* material, Layers* layers) {
    const Float share = layers->left * material_number(material, PARAMETER_DIFFUSE_TRANSMISSION);
    layers->left -= share;
    return (Diffuse){scale(material_color(material, PARAMETER_DIFFUSE_TRANSMISSION_COLOR), share)};
}

INLINE LobeTraits diffuse_transmission_traits(DiffuseTransmission lobe) {
    return (LobeTraits){LOBE_DIFFUSE | LOBE_TRANSMITS, lobe.color};
}

INLINE BsdfEval diffuse_transmission_evaluate(DiffuseTransmission lobe, Vec3 view, Vec3 light) {
    return diffuse_evaluate(lobe, view, negate(light));
}

INLINE LobeSample diffuse_transmission_sample(DiffuseTransmission lobe, Vec3 view, LobeRandom random) {
    return (LobeSample){negate(cosine_hemisphere(random.point)), ALL_LANES};
}
