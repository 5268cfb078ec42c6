#include "drawing/canvas.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <stb_easy_font.h>
#include <glm/vec4.hpp>

namespace ibl {
namespace {

/// The font has no bounds check of its own.
void keep_to_the_font(std::string& text) {
    std::ranges::replace_if(
        text, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
}

}  // namespace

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
    std::uint8_t* pixel = &canvas.rgba[4 * (static_cast<std::size_t>(place.y) * canvas.width + place.x)];
    for (int channel = 0; channel < 3; ++channel)
        pixel[channel] = static_cast<std::uint8_t>(
            std::lround(std::lerp(static_cast<float>(pixel[channel]), paint[channel], share)));
}

int text_width(std::string text) {
    keep_to_the_font(text);
    return stb_easy_font_width(text.data());
}

void write_centred(DisplayImage& canvas, glm::ivec2 top, std::string text, int scale) {
    keep_to_the_font(text);
    using Quad = std::array<glm::vec4, 4>;  // each corner is x, y, z and a packed colour
    std::vector<Quad> quads(16 * text.size());
    quads.resize(
        stb_easy_font_print(0, 0, text.data(), nullptr, quads.data(), static_cast<int>(quads.size() * sizeof(Quad))));
    top.x -= scale * (text_width(text) / 2);
    for (const Quad& quad : quads) {
        fill(canvas, top + scale * glm::ivec2(quad[0].x, quad[0].y), top + scale * glm::ivec2(quad[2].x, quad[2].y),
             paints::white);
    }
}

}  // namespace ibl
