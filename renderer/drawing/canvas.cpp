#include "drawing/canvas.hpp"

#include <algorithm>
#include <cmath>

namespace ibl {

void fill(DisplayImage& canvas, glm::ivec2 from, glm::ivec2 to, const Paint& paint) {
    for (int y = std::max(from.y, 0); y < std::min(to.y, canvas.height); ++y) {
        for (int x = std::max(from.x, 0); x < std::min(to.x, canvas.width); ++x) {
            std::uint8_t* pixel = &canvas.rgba[4 * (static_cast<std::size_t>(y) * canvas.width + x)];
            for (int channel = 0; channel < 3; ++channel) pixel[channel] = static_cast<std::uint8_t>(paint[channel]);
            pixel[3] = 255;
        }
    }
}

void blend(DisplayImage& canvas, glm::ivec2 place, const Paint& paint, float share) {
    if (place.x < 0 || place.y < 0 || place.x >= canvas.width || place.y >= canvas.height) return;
    std::uint8_t* pixel = &canvas.rgba[4 * (static_cast<std::size_t>(place.y) * canvas.width + place.x)];
    for (int channel = 0; channel < 3; ++channel)
        pixel[channel] = static_cast<std::uint8_t>(
            std::lround(std::lerp(static_cast<float>(pixel[channel]), paint[channel], share)));
}

}  // namespace ibl
