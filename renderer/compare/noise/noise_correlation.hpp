#pragma once

#include "compare/noise/noise_model.hpp"

namespace ibl {

/// Sets each pixel's `correlation` from how alike the differences of neighbours are around it. A photon lights
/// several pixels, and the variance layer does not say which light came from photons.
void measure_correlation(NoiseModel& model);

}  // namespace ibl
