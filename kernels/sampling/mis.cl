#pragma once
#include "math/scalar.cl"

/// The share of a path that the material's own sampling answers for; light sampling takes the rest. A mirror's pdf
/// is infinite, so its share is 1. Veach's balance heuristic changes more gently than his power heuristic, which suits
/// stratified samples.
INLINE Float balance_heuristic(Float bsdf_pdf, Float light_pdf) { return 1.0f / (1.0f + light_pdf / bsdf_pdf); }
