// A thin wall that is polished lets light pass in a straight line. So a shadow ray can pass too (light/sight.cl), and
// for the path it is as if nothing had scattered it.
#pragma once
#include "material/lobe.cl"

typedef struct {
    Vec3 passed;
} ClearWall;

/// The share of the light that a wall with no volume behind it transmits, smooth or rough.
INLINE Float wall_transmission(const Material* material) {
    const Float share = material_number(material, PARAMETER_TRANSMISSION);
    return USES(material, SOLID) ? share * (1.0f - material_constant(material, PARAMETER_SOLID)) : share;
}

/// A shadow ray must end on a light, so one that glows is left to the rough lobe.
INLINE Mask is_clear_wall(const Material* material) {
    return (wall_transmission(material) > 0.0f) & (material_number(material, PARAMETER_ROUGHNESS) < LEAST_ROUGH) &
           (largest(material_color(material, PARAMETER_EMISSION)) == 0.0f);
}

INLINE ClearWall clear_wall_begin(const Material* material, Layers* layers) {
    const Float share = is_clear_wall(material) ? layers->left * wall_transmission(material) : 0.0f;
    layers->left -= share;
    return (ClearWall){scale(material_color(material, PARAMETER_COLOR), share)};
}

INLINE LobeTraits clear_wall_traits(ClearWall lobe) { return (LobeTraits){LOBE_SMOOTH | LOBE_TRANSMITS, lobe.passed}; }

INLINE BsdfEval clear_wall_evaluate(ClearWall lobe, Vec3 view, Vec3 light) { return zero_eval(); }

INLINE LobeSample clear_wall_sample(ClearWall lobe, Vec3 view, LobeRandom random) {
    return (LobeSample){negate(view), ALL_LANES, lobe.passed, (Float)1.0f};
}
