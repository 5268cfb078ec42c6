// What every lobe is. The lobe `name` is a struct and four functions, in a file of material/lobes:
//
//   Name       name_begin(const Material*, Layers*)     takes its share of the light that the layers above have left
//   LobeTraits name_traits(Name)
//   BsdfEval   name_evaluate(Name, view, light)
//   LobeSample name_sample(Name, view, LobeRandom)
//
// Directions are in the surface's frame and point away from it: `view` towards the camera, always with z > 0, and
// `light` towards the light. A lobe is written for that way only; material/adjoint.cl turns any of them round.
#pragma once
#include "material/energy.cl"
#include "material/parameters.cl"
#include "sampling/warp.cl"

/// What the lobes of one material share, from the top one down.
typedef struct {
    Vec3 view;
    Mask from_outside;
    EnergyTables tables;
    Float left;        ///< the share of the light that no lobe has taken yet
    Float under_film;  ///< a further share, for the lobes below the specular one
} Layers;

enum {
    LOBE_SMOOTH = 1,     ///< it scatters into single directions, so it can be sampled but not evaluated
    LOBE_DIFFUSE = 2,    ///< its samples all have its albedo for a weight
    LOBE_HIGHLIGHT = 4,  ///< a reflection that shows the shapes of lights
    LOBE_TRANSMITS = 8,
};

/// How a sample scattered: one of the first two, and one of the last three.
enum {
    SCATTER_NONE = 0,
    SCATTER_REFLECT = 1,
    SCATTER_TRANSMIT = 2,
    SCATTER_DIFFUSE = 4,
    SCATTER_GLOSSY = 8,
    SCATTER_SMOOTH = 16,
};

typedef struct {
    int flags;
    Vec3 albedo;  ///< near enough to choose among lobes
    Float alpha;  ///< of its facets, if it has any
} LobeTraits;

typedef struct {
    Vec3 value;         ///< the BSDF times the cosine at `light`
    Float pdf;          ///< with which sampling picks `light`, over solid angle
    Float diffuse_pdf;  ///< the part of that which comes from diffuse lobes; material/bsdf.cl fills it in
} BsdfEval;

/// A lobe's random numbers. The facet is drawn once for all lobes, each lane with the alpha of its own.
typedef struct {
    Polar point;
    Vec3 facet;
    Float choice;
} LobeRandom;

typedef struct {
    Vec3 light;
    Mask found;   ///< false where a facet sends the ray to the wrong side: it must not pass for another lobe's
    Vec3 weight;  ///< of a smooth lobe
    Float eta;    ///< of a smooth lobe: the index of refraction on the side of `light` over the view's
} LobeSample;

/// What the lobes of a material give together.
typedef struct {
    Vec3 light;
    Vec3 weight;  ///< value / pdf; 0 ends the path
    Float pdf;    ///< of all the lobes; infinite for a smooth one
    Float eta;    ///< see LobeSample
    Int lobe;     ///< that drew it: LOBE_ or LAYER_, and its name in material/lobes.cl
    Int flags;    ///< SCATTER_
} BsdfSample;

INLINE int kind_of_scattering(LobeTraits traits) {
    return traits.flags & LOBE_SMOOTH ? SCATTER_SMOOTH : traits.flags & LOBE_DIFFUSE ? SCATTER_DIFFUSE : SCATTER_GLOSSY;
}

INLINE Int side_of_scattering(Vec3 light) { return light.z < 0.0f ? (Int)SCATTER_TRANSMIT : (Int)SCATTER_REFLECT; }

INLINE BsdfEval zero_eval(void) { return (BsdfEval){grey(0.0f), (Float)0.0f}; }

INLINE BsdfEval choose_eval(Mask mask, BsdfEval a, BsdfEval b) {
    return (BsdfEval){choose(mask, a.value, b.value), mask ? a.pdf : b.pdf, mask ? a.diffuse_pdf : b.diffuse_pdf};
}

INLINE BsdfEval with_diffuse_pdf(LobeTraits traits, BsdfEval eval) {
    return (BsdfEval){eval.value, eval.pdf, traits.flags & LOBE_DIFFUSE ? eval.pdf : (Float)0.0f};
}

/// For a direction that a rough lobe drew. `eval` is that of all the lobes.
INLINE BsdfSample weighed(LobeSample sample, BsdfEval eval) {
    const Float pdf = sample.found ? eval.pdf : 0.0f;
    return (BsdfSample){sample.light, choose(pdf > 0.0f, scale(eval.value, 1.0f / pdf), grey(0.0f)), pdf};
}

INLINE BsdfEval only_where(Mask mask, BsdfEval eval) { return choose_eval(mask, eval, zero_eval()); }
