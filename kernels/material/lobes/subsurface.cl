// The share of the diffuse light that enters the body. It comes out elsewhere (volume/walk.cl), so this lobe can be
// sampled but not evaluated, and it has no colour: the walk gives it that.
#pragma once
#include "material/lobe.cl"

typedef struct {
    Float share;
} Subsurface;

INLINE Subsurface subsurface_begin(const Material* material, Layers* layers) {
    const Float share = layers->left * material_number(material, PARAMETER_SUBSURFACE);
    layers->left -= share;
    return (Subsurface){share};
}

INLINE LobeTraits subsurface_traits(Subsurface lobe) { return (LobeTraits){LOBE_SMOOTH, grey(lobe.share)}; }

INLINE BsdfEval subsurface_evaluate(Subsurface lobe, Vec3 view, Vec3 light) { return zero_eval(); }

INLINE LobeSample subsurface_sample(Subsurface lobe, Vec3 view, LobeRandom random) {
    return (LobeSample){negate(cosine_hemisphere(random.point)), ALL_LANES, grey(lobe.share), (Float)1.0f};
}
