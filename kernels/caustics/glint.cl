// A glint is the map's bright part, seen through smooth surfaces alone. It may fill a thousandth of its pixel, and must
// not be blurred. So pixels are cut into cells, and those that may hold one get many paths that look for nothing else.
// There, the ordinary paths leave glints out. That is unbiased whichever cells are chosen.
#pragma once
#include "caustics/weights.cl"
#include "environment/lookup.cl"

/// In the w of the film's caustics, these bits say which cells were searched. The others are the upper half of a float:
/// how much of the backdrop the photons on a shadow catcher uncover.
#define GLINT_CELL_BITS 0xffff

/// For the random numbers that place a sample in its pixel.
INLINE Int glint_cell(Vec2 u) { return to_int(u.y * (float)GLINT_SIDE) * GLINT_SIDE + to_int(u.x * (float)GLINT_SIDE); }

INLINE Vec2 within_glint_cell(Int cell, Vec2 u) {
    return vec2(lesser((to_float(cell % GLINT_SIDE) + u.x) * (1.0f / GLINT_SIDE), 1.0f - 0x1p-24f),
                lesser((to_float(cell / GLINT_SIDE) + u.y) * (1.0f / GLINT_SIDE), 1.0f - 0x1p-24f));
}

/// For a sharp ray's radiance from the map.
INLINE Mask is_bright(const Scene* scene, Vec3 radiance) {
    return luminance(radiance) > scene->settings->caustics.bright_radiance;
}
