#pragma once
#include "math/scalar.cl"

/// The share of a path that the material's own sampling answers for, by Veach's power heuristic; light sampling takes
/// the rest. A mirror's density is infinite, so its share is 1.
INLINE Float material_share(Float material_density, Float light_density) {
    return 1.0f / (1.0f + square(light_density / material_density));
}
