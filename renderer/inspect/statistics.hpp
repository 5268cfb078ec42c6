#pragma once

#include <glm/vec2.hpp>

#include "compute/reduction.hpp"
#include "image/bad_texels.hpp"
#include "image/image.hpp"
#include "inspect/harmonics.hpp"

namespace ibl {

/// Of the values as stored. A pixel with a non-finite channel is counted as that, and otherwise left out whole.
struct Statistics {
    Reduction luminance;
    glm::dvec3 mean{0};  ///< over pixels
    MapSurvey survey;
    Harmonics harmonics{};
};

Statistics gather_statistics(Device& device, const Image& image);

/// The column and the row of a pixel.
inline glm::ivec2 place_of(std::size_t pixel, const Image& image) { return {pixel % image.width, pixel / image.width}; }

/// The luminance of a texel as it lights a scene: 0 if it is negative or not finite.
inline float light_at(const Image& image, int x, int y) {
    const float value = luminance(image.color(static_cast<std::size_t>(y) * image.width + x));
    return value > 0 && std::isfinite(value) ? value : 0;
}

}  // namespace ibl
