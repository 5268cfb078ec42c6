#pragma once
#include "math/scalar.cl"

/// The MIS weight of a sample that was drawn with `pdf`, where another technique has `other_pdf`. A mirror's pdf is
/// infinite, so its weight is 1. Veach's balance heuristic changes more gently than his power heuristic, which suits
/// stratified samples.
INLINE Float balance_heuristic(Float pdf, Float other_pdf) { return 1.0f / (1.0f + other_pdf / pdf); }
