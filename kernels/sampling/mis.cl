#pragma once
#include "math/scalar.cl"

/// The share of a path that the material's own sampling answers for; light sampling takes the rest. A mirror's density
/// is infinite, so its share is 1. Veach's balance heuristic changes more gently than his power heuristic, which suits
/// stratified samples.
INLINE Float material_share(Float material_density, Float light_density) {
    return 1.0f / (1.0f + light_density / material_density);
}
