// What every material answers. Directions are in the surface's frame and point away from it: `view` towards where
// the path came from, always with z > 0, and `light` towards where it goes.
#pragma once
#include "sampling/warp.cl"

typedef struct {
    Vec3 value;     ///< the BSDF times the cosine at `light`
    Float density;  ///< with which sampling picks `light`, over solid angle
} Response;

typedef struct {
    Vec3 light;
    Vec3 weight;    ///< value / density; 0 ends the path
    Float density;  ///< infinite for a perfectly smooth surface
} Scattering;

INLINE Response no_response(void) { return (Response){grey(0.0f), (Float)0.0f}; }

INLINE Response choose_response(Mask mask, Response a, Response b) {
    return (Response){choose(mask, a.value, b.value), mask ? a.density : b.density};
}

INLINE Scattering choose_scattering(Mask mask, Scattering a, Scattering b) {
    return (Scattering){choose(mask, a.light, b.light), choose(mask, a.weight, b.weight), mask ? a.density : b.density};
}

INLINE Scattering scattering_towards(Vec3 light, Response response) {
    const Vec3 weight = scale(response.value, 1.0f / response.density);
    return (Scattering){light, choose(response.density > 0.0f, weight, grey(0.0f)), response.density};
}
