// Alpha makes holes in a surface, so the search for a hit has to ask for it.
#pragma once
#include "material/textures.cl"
#include "sampling/random.cl"

INLINE float cut_out_chance(uint dice, int instance, int triangle) {
    Float chance = unit_float(hash(hash((UInt)(dice + instance)) + (uint)triangle));
    return dice == 0 ? 0.5f : LANE(float, chance, 0);
}

/// Whether a ray passes as if the surface were not there. A blended one stops a share alpha of the rays.
INLINE bool is_cut_out(const Scene* scene, Spot spot, uint dice) {
    global const float* constants = constants_of(scene, spot.shape);
    if (constants[PARAMETER_ALPHA_MODE] == ALPHA_OPAQUE) return false;
    float factor = texture_number(scene, constants, PARAMETER_ALPHA, spot);
    if (has_attribute(spot.on_mesh, VERTEX_COLOR) && constants[PARAMETER_VERTEX_COLORS] > 0.0f)
        factor *= interpolated(scene, spot.on_mesh, VERTEX_COLOR).w;
    const float alpha = constants[PARAMETER_ALPHA] * factor;
    if (constants[PARAMETER_ALPHA_MODE] == ALPHA_MASK) return alpha < constants[PARAMETER_ALPHA_CUTOFF];
    return alpha <= cut_out_chance(dice, spot.shape - first_instance(scene), spot.triangle);
}
