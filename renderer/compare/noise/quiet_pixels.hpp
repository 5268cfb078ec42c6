#pragma once

#include <optional>

#include "compare/noise/noise_model.hpp"
#include "ibl/picture.hpp"

namespace ibl {

struct QuietChange {
    double strength = 0;  ///< the alarm is at 1
    PixelRegion region;
    double change = 0;  ///< of its quiet pixels, relative to the golden
};

/// Compares a render by photons with one by paths alone where both are about as noisy, so that neither photons nor
/// specks are of much account. Nothing for any other pair, or unless both have a variance and evenly spread samples.
/// `model` is of their luminance. docs/comparing-noise.md gives the method.
std::optional<QuietChange> test_quiet_pixels(const NoiseModel& model, const Image& image, const Image& golden);

}  // namespace ibl
