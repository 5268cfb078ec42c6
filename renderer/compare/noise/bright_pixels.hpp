#pragma once

#include <optional>

#include "compare/noise/noise_model.hpp"
#include "ibl/compare.hpp"

namespace ibl {

/// What the few pixels that stand far above their surroundings say. Each is too noisy to prove anything alone, yet
/// under a sun they may hold most of the light. Shares are of the golden's light.
struct BrightPixels {
    double strength = 0;                 ///< of the evidence that one image lacks them; the alarm is at 1
    std::vector<std::size_t> witnesses;  ///< the pixels that give it
    double excused = 0;                  ///< the share by which they differ
    double unguarded = 0;                ///< the share that could vanish from them with no alarm
};

BrightPixels weigh_bright_pixels(const NoiseModel& model);

}  // namespace ibl
