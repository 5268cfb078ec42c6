// A stack of lobes as one: a direction is drawn from one of them, and weighed by them all.
#pragma once
#include "material/lobes.cl"

#define PBR_MEMBERS(name, Lobe, built) \
    Lobe name;                         \
    Float name##_probability;

typedef struct {
    PBR_LOBES(PBR_MEMBERS)
} Pbr;

/// A faint reflection of a bright light is still most of a pixel's noise, so highlights get more than their share.
INLINE Float sampling_weight(LobeTraits traits) {
    return (traits.flags & LOBE_HIGHLIGHT ? 3.0f : 1.0f) * largest(traits.albedo);
}

INLINE Pbr pbr_begin(const Material* material, Layers layers) {
    Pbr pbr = {0};
    Float total = 0.0f;
#define BEGIN_LAYER(name, Lobe, built)                                     \
    if (built) {                                                           \
        pbr.name = name##_begin(material, &layers);                        \
        pbr.name##_probability = sampling_weight(name##_traits(pbr.name)); \
        total += pbr.name##_probability;                                   \
    }
    PBR_LOBES(BEGIN_LAYER)
    const Float per_weight = 1.0f / greater(total, FLT_MIN);
#define SCALE_ODDS(name, Lobe, built) \
    if (built) pbr.name##_probability *= per_weight;
    PBR_LOBES(SCALE_ODDS)
    return pbr;
}

INLINE Mask pbr_transmits(const Pbr* pbr) {
    Mask transmits = NO_LANES;
#define ASK_LAYER(name, Lobe, built) \
    if (built && name##_traits(pbr->name).flags & LOBE_TRANSMITS) transmits |= pbr->name##_probability > 0.0f;
    PBR_LOBES(ASK_LAYER)
    return transmits;
}

INLINE BsdfEval with_layer(BsdfEval sum, BsdfEval layer, Float probability) {
    return (BsdfEval){add(sum.value, layer.value), sum.pdf + layer.pdf * probability};
}

INLINE BsdfEval pbr_evaluate(const Pbr* pbr, Vec3 view, Vec3 light) {
    // Adding to -0 costs nothing, whereas adding to 0 must still turn -0 into 0.
    BsdfEval sum = {grey(-0.0f), (Float)-0.0f};
#define ADD_LAYER(name, Lobe, built) \
    if (built) sum = with_layer(sum, name##_evaluate(pbr->name, view, light), pbr->name##_probability);
    PBR_LOBES(ADD_LAYER)
    return sum;
}

INLINE LobeSample choose_lobe_sample(Mask mask, LobeSample a, LobeSample b) {
    return (LobeSample){choose(mask, a.light, b.light), mask ? a.found : b.found};
}

/// Each lobe takes over the lanes whose `choice` has passed the probability of those above it.
INLINE LobeSample pbr_sample(const Pbr* pbr, Vec3 view, Polar point, Float choice) {
    Float alpha = 1.0f, above = 0.0f;
#define PICK_ALPHA(name, Lobe, built)                                                       \
    if (built) {                                                                            \
        const LobeTraits traits = name##_traits(pbr->name);                                 \
        if (!(traits.flags & LOBE_DIFFUSE)) alpha = choice >= above ? traits.alpha : alpha; \
        above += pbr->name##_probability;                                                   \
    }
    PBR_LOBES(PICK_ALPHA)
    const Vec3 facet = ggx_sample_facet(alpha, view, point);

    LobeSample sample = {view, NO_LANES};
    above = 0.0f;
#define PICK_TURN(name, Lobe, built)                                                                  \
    if (built) {                                                                                      \
        const LobeRandom random = {point, facet, (choice - above) / pbr->name##_probability};         \
        sample = choose_lobe_sample(choice >= above, name##_sample(pbr->name, view, random), sample); \
        above += pbr->name##_probability;                                                             \
    }
    PBR_LOBES(PICK_TURN)
    return sample;
}
