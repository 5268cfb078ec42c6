#pragma once

#include <vector>

#include <glm/vec4.hpp>

#include "image/image.hpp"

namespace ibl {

/// The part of a map that rays find too seldom by chance, such as a sun. All is luminance, integrated over solid angle.
struct BrightPart {
    float floor = 0;       ///< what is above this belongs to it
    double all_light = 0;  ///< of the whole map
    double light = 0;
    double squared_light = 0;
};

/// Within the first `rows`.
BrightPart find_bright_part(const Image& map, int rows);

/// The BRIGHT_SLOTS of kernels/shared/caustics.h.
std::vector<glm::vec4> slots_of(const BrightPart& part, const Image& map, int rows);

}  // namespace ibl
