// Sends each lane to its kind of material. Kinds that a scene lacks are left out of the build.
#pragma once
#include "material/pbr.cl"

#define SINGLE_MEMBER(name, Lobe, built, lobe_kind) Lobe name;

/// A material as seen from one direction.
typedef struct {
    Int kind;
    Vec3 view;
    SINGLE_LOBES(SINGLE_MEMBER)
    Pbr pbr;
} Bsdf;

#define AS_LOBE_NUMBER(name, Lobe, built, lobe_kind) LOBE_##name,
enum { BEFORE_SINGLE_LOBES = PBR_LAYERS - 1, SINGLE_LOBES(AS_LOBE_NUMBER) };

INLINE bool is_needed(int built, Mask lanes) { return built == ALWAYS || (built && any_lane(lanes)); }

/// Lanes that are not `wanted` get MATERIAL_NONE, which costs nothing further.
REUSED void find_bsdf(const Material* material, EnergyTables tables, Vec3 view, Mask from_outside, Mask wanted,
                      Bsdf* bsdf) {
    bsdf->kind = wanted ? material_kind(material) : (Int)MATERIAL_NONE;
    bsdf->view = view;
    const Layers uncovered = {view, from_outside, tables, (Float)1.0f};
#define BEGIN_SINGLE(name, Lobe, built, lobe_kind)    \
    bsdf->name = (Lobe){0};                           \
    if (is_needed(built, bsdf->kind == lobe_kind)) {  \
        Layers layers = uncovered;                    \
        bsdf->name = name##_begin(material, &layers); \
    }
    SINGLE_LOBES(BEGIN_SINGLE)
    bsdf->pbr.features = material->features;
    if (is_needed(USES(material, PBR), bsdf->kind == MATERIAL_PBR))
        pbr_begin(material, uncovered, &bsdf->pbr);
    else
        pbr_leave_empty(&bsdf->pbr);
}

/// The lanes that are one lobe, whose flags among `asked` are `expected`.
INLINE Mask single_lobes_with(const Bsdf* bsdf, int asked, int expected) {
    Mask lanes = NO_LANES;
#define ASK_SINGLE(name, Lobe, built, lobe_kind) \
    if (built && (name##_traits(bsdf->name).flags & asked) == expected) lanes |= bsdf->kind == lobe_kind;
    SINGLE_LOBES(ASK_SINGLE)
    return lanes;
}

INLINE Mask bsdf_is_smooth(const Bsdf* bsdf) { return single_lobes_with(bsdf, LOBE_SMOOTH, LOBE_SMOOTH); }

/// Whether light from a chosen direction can be scattered at all.
INLINE Mask bsdf_is_rough(const Bsdf* bsdf) {
    return single_lobes_with(bsdf, LOBE_SMOOTH, 0) | (HAS_PBR ? bsdf->kind == MATERIAL_PBR : NO_LANES);
}

/// Whether that holds for light from behind too.
INLINE Mask bsdf_transmits(const Bsdf* bsdf) {
    return single_lobes_with(bsdf, LOBE_SMOOTH | LOBE_TRANSMITS, LOBE_TRANSMITS) |
           ((bsdf->kind == MATERIAL_PBR) & pbr_layers_with(&bsdf->pbr, LOBE_SMOOTH | LOBE_TRANSMITS, LOBE_TRANSMITS));
}

/// Whether anything can be seen through it.
INLINE Mask bsdf_is_clear(const Bsdf* bsdf) {
    enum { ASKED = LOBE_TRANSMITS | LOBE_DIFFUSE };
    return single_lobes_with(bsdf, ASKED, LOBE_TRANSMITS) |
           ((bsdf->kind == MATERIAL_PBR) & pbr_layers_with(&bsdf->pbr, ASKED, LOBE_TRANSMITS));
}

/// Roughly, what becomes of light.
typedef struct {
    Vec3 albedo;
    Float wide_share;  ///< of the samples: those of lobes that show no image. 0 if light can get inside
} Scattering;

INLINE Scattering bsdf_scattering(const Bsdf* bsdf) {
    const Mask is_pbr = bsdf->kind == MATERIAL_PBR;
    const Mask is_wide = single_lobes_with(bsdf, LOBE_DIFFUSE | LOBE_TRANSMITS, LOBE_DIFFUSE);
    Scattering single = {grey(1.0f), is_wide ? (Float)1.0f : 0.0f};
#define SINGLE_ALBEDO(name, Lobe, built, lobe_kind)                \
    if (built && (name##_traits(bsdf->name).flags & LOBE_DIFFUSE)) \
        single.albedo = choose(bsdf->kind == lobe_kind, name##_traits(bsdf->name).albedo, single.albedo);
    SINGLE_LOBES(SINGLE_ALBEDO)
    if (!is_needed(HAS_PBR, is_pbr)) return single;
    const Pbr* pbr = &bsdf->pbr;
    Scattering layers = {grey(0.0f), (Float)0.0f};
#define ADD_SCATTERING(name, Lobe, feature)                                                                           \
    if (HAS_LAYER(pbr, feature)) {                                                                                    \
        const LobeTraits traits = name##_traits(pbr->name);                                                           \
        const Float wide =                                                                                            \
            traits.flags & LOBE_DIFFUSE ? (Float)1.0f : clamped(2.0f * traits.alpha - 0.2f, 0.0f, 1.0f);              \
        layers = (Scattering){add(layers.albedo, traits.albedo), layers.wide_share + wide * pbr->name##_probability}; \
    }
    PBR_LOBES(ADD_SCATTERING)
    if (HAS_LAYER(pbr, SUBSURFACE)) layers.wide_share = pbr->subsurface_probability > 0.0f ? 0.0f : layers.wide_share;
    return (Scattering){choose(is_pbr, layers.albedo, single.albedo),
                        is_pbr & !bsdf_is_clear(bsdf) ? layers.wide_share : single.wide_share};
}

REUSED BsdfEval bsdf_evaluate(const Bsdf* bsdf, Vec3 light) {
    BsdfEval eval = zero_eval();
#define EVALUATE_SINGLE(name, Lobe, built, lobe_kind)                                                  \
    if (!(name##_traits(bsdf->name).flags & LOBE_SMOOTH) && is_needed(built, bsdf->kind == lobe_kind)) \
        eval = choose_eval(                                                                            \
            bsdf->kind == lobe_kind,                                                                   \
            with_diffuse_pdf(name##_traits(bsdf->name), name##_evaluate(bsdf->name, bsdf->view, light)), eval);
    SINGLE_LOBES(EVALUATE_SINGLE)
    const Mask pbr = bsdf->kind == MATERIAL_PBR;
    if (is_needed(HAS_PBR, pbr)) eval = choose_eval(pbr, pbr_evaluate(&bsdf->pbr, bsdf->view, light), eval);
    return eval;
}

INLINE BsdfSample choose_bsdf_sample(Mask mask, BsdfSample a, BsdfSample b) {
    return (BsdfSample){choose(mask, a.light, b.light), choose(mask, a.weight, b.weight), mask ? a.pdf : b.pdf,
                        mask ? a.eta : b.eta,           mask ? a.lobe : b.lobe,           mask ? a.flags : b.flags};
}

INLINE BsdfSample sample_of_single(int lobe, LobeTraits traits, LobeSample drawn, BsdfEval eval) {
    BsdfSample sample = weighed(drawn, eval);
    if (traits.flags & LOBE_SMOOTH) sample = (BsdfSample){drawn.light, drawn.weight, (Float)INFINITY, drawn.eta};
    if (traits.flags & LOBE_DIFFUSE) sample = (BsdfSample){drawn.light, traits.albedo, eval.pdf};
    sample.lobe = lobe;
    sample.flags = kind_of_scattering(traits);
    return sample;
}

INLINE Mask enters_body(const BsdfSample* sample) {
    return HAS_SUBSURFACE ? sample->lobe == LAYER_subsurface : NO_LANES;
}

/// `choice` picks a lobe and `square` a direction in it.
REUSED BsdfSample bsdf_sample(const Bsdf* bsdf, Vec2 square, Float choice) {
    const Polar point = polar_from_square(square);
    const Vec3 view = bsdf->view;
    BsdfSample result;
    bool is_first = true;
#define SAMPLE_SINGLE(name, Lobe, built, lobe_kind)                                                         \
    if (is_first || is_needed(built, bsdf->kind == lobe_kind)) {                                            \
        const LobeTraits traits = name##_traits(bsdf->name);                                                \
        const LobeRandom random = {point, ggx_sample_facet(traits.alpha, view, point), choice};             \
        const LobeSample sample = name##_sample(bsdf->name, view, random);                                  \
        const BsdfSample own =                                                                              \
            sample_of_single(LOBE_##name, traits, sample, name##_evaluate(bsdf->name, view, sample.light)); \
        result = is_first ? own : choose_bsdf_sample(bsdf->kind == lobe_kind, own, result);                 \
        is_first = false;                                                                                   \
    }
    SINGLE_LOBES(SAMPLE_SINGLE)
    const Mask pbr = bsdf->kind == MATERIAL_PBR;
    if (is_needed(HAS_PBR, pbr)) result = choose_bsdf_sample(pbr, pbr_sample(&bsdf->pbr, view, point, choice), result);
    result.flags |= side_of_scattering(result.light);
    result.flags = enters_body(&result) ? SCATTER_DIFFUSE | SCATTER_REFLECT : result.flags;  // as it will have been
    if (HAS_UNLIT) result.weight = choose(is_unlit(bsdf->kind), grey(0.0f), result.weight);
    return result;
}
