// A stack of lobes as one: a direction is drawn from one of them, and weighed by them all.
#pragma once
#include "material/lobes.cl"

#define PBR_MEMBERS(name, Lobe, feature) \
    Lobe name;                           \
    Float name##_probability;

#define AS_LAYER_NUMBER(name, Lobe, feature) LAYER_##name,
enum { PBR_LOBES(AS_LAYER_NUMBER) PBR_LAYERS };

/// Whoever has a Pbr uses PBR.
#define HAS_LAYER(holder, feature) (FEATURE_##feature == FEATURE_PBR || USES(holder, feature))

/// Only the layers that the scene uses have values.
typedef struct {
    FeatureSet features;
    PBR_LOBES(PBR_MEMBERS)
} Pbr;

/// A faint reflection of a bright light is still most of a pixel's noise, so highlights get more than their share. On
/// glass that is limited, since what lies behind it is often seen through several surfaces.
INLINE Float sampling_weight(LobeTraits traits, Float most_extra) {
    const Float albedo = largest(traits.albedo);
    return traits.flags & LOBE_HIGHLIGHT ? albedo + lesser(2.0f * albedo, most_extra) : albedo;
}

INLINE void pbr_begin(const Material* material, Layers layers, Pbr* pbr) {
    Float total = 0.0f;
    const Mask is_glass = USES(material, TRANSMISSION) || USES(material, SOLID)
                              ? material_number(material, PARAMETER_TRANSMISSION) > 0.5f
                              : NO_LANES;
    const Float most_extra = is_glass ? (Float)0.06f : 2.0f;
#define BEGIN_LAYER(name, Lobe, feature)                                                 \
    if (HAS_LAYER(material, feature)) {                                                  \
        pbr->name = name##_begin(material, &layers);                                     \
        pbr->name##_probability = sampling_weight(name##_traits(pbr->name), most_extra); \
        total += pbr->name##_probability;                                                \
    }
    PBR_LOBES(BEGIN_LAYER)
    const Float per_weight = 1.0f / greater(total, FLT_MIN);
#define SCALE_ODDS(name, Lobe, feature) \
    if (HAS_LAYER(material, feature)) pbr->name##_probability *= per_weight;
    PBR_LOBES(SCALE_ODDS)
}

INLINE void pbr_leave_empty(Pbr* pbr) {
#define EMPTY_LAYER(name, Lobe, feature) \
    if (HAS_LAYER(pbr, feature)) {       \
        pbr->name = (Lobe){0};           \
        pbr->name##_probability = 0.0f;  \
    }
    PBR_LOBES(EMPTY_LAYER)
}

/// The lanes with a layer whose flags among `asked` are `expected`.
INLINE Mask pbr_layers_with(const Pbr* pbr, int asked, int expected) {
    Mask lanes = NO_LANES;
#define ASK_LAYER(name, Lobe, feature)                                                   \
    if (HAS_LAYER(pbr, feature) && (name##_traits(pbr->name).flags & asked) == expected) \
        lanes |= pbr->name##_probability > 0.0f;
    PBR_LOBES(ASK_LAYER)
    return lanes;
}

INLINE BsdfEval with_layer(BsdfEval sum, LobeTraits traits, BsdfEval layer, Float probability) {
    const Float pdf = layer.pdf * probability;
    return (BsdfEval){add(sum.value, layer.value), sum.pdf + pdf,
                      traits.flags & LOBE_DIFFUSE ? sum.diffuse_pdf + pdf : sum.diffuse_pdf};
}

INLINE BsdfEval pbr_evaluate(const Pbr* pbr, Vec3 view, Vec3 light) {
    // Adding to -0 costs nothing, whereas adding to 0 must still turn -0 into 0.
    BsdfEval sum = {grey(-0.0f), (Float)-0.0f};
#define ADD_LAYER(name, Lobe, feature)                                                           \
    if (HAS_LAYER(pbr, feature))                                                                 \
        sum = with_layer(sum, name##_traits(pbr->name), name##_evaluate(pbr->name, view, light), \
                         pbr->name##_probability);
    PBR_LOBES(ADD_LAYER)
    return sum;
}

INLINE LobeSample choose_lobe_sample(Mask mask, LobeSample a, LobeSample b) {
    return (LobeSample){choose(mask, a.light, b.light), mask ? a.found : b.found};
}

/// Each lobe takes over the lanes whose `choice` has passed the probability of those above it.
INLINE BsdfSample pbr_sample(const Pbr* pbr, Vec3 view, Polar point, Float choice) {
    Float alpha = 1.0f, above = 0.0f;
#define PICK_ALPHA(name, Lobe, feature)                                                                     \
    if (HAS_LAYER(pbr, feature)) {                                                                          \
        const LobeTraits traits = name##_traits(pbr->name);                                                 \
        if (!(traits.flags & (LOBE_DIFFUSE | LOBE_SMOOTH))) alpha = choice >= above ? traits.alpha : alpha; \
        above += pbr->name##_probability;                                                                   \
    }
    PBR_LOBES(PICK_ALPHA)
    const Vec3 facet = ggx_sample_facet(alpha, view, point);

    LobeSample drawn = {view, NO_LANES};
    Int lobe = 0, kind = SCATTER_GLOSSY;
    above = 0.0f;
#define PICK_LAYER(name, Lobe, feature)                                                        \
    if (HAS_LAYER(pbr, feature)) {                                                             \
        const LobeRandom random = {point, facet, (choice - above) / pbr->name##_probability};  \
        const Mask takes_over = choice >= above;                                               \
        drawn = choose_lobe_sample(takes_over, name##_sample(pbr->name, view, random), drawn); \
        lobe = takes_over ? (Int)LAYER_##name : lobe;                                          \
        kind = takes_over ? (Int)kind_of_scattering(name##_traits(pbr->name)) : kind;          \
        above += pbr->name##_probability;                                                      \
    }
    PBR_LOBES(PICK_LAYER)
    BsdfSample sample = weighed(drawn, pbr_evaluate(pbr, view, drawn.light));
#define WEIGH_IF_SMOOTH(name, Lobe, feature)                                                                    \
    if (HAS_LAYER(pbr, feature) && (name##_traits(pbr->name).flags & LOBE_SMOOTH)) {                            \
        const Mask own = (lobe == LAYER_##name) & (pbr->name##_probability > 0.0f);                             \
        sample.weight =                                                                                         \
            choose(own, scale(name##_traits(pbr->name).albedo, 1.0f / pbr->name##_probability), sample.weight); \
        sample.pdf = own ? INFINITY : sample.pdf;                                                               \
        sample.eta = 1.0f;                                                                                      \
    }
    PBR_LOBES(WEIGH_IF_SMOOTH)
    sample.lobe = lobe;
    sample.flags = kind;
    return sample;
}
