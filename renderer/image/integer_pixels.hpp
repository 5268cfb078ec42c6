#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "core/parallel.hpp"
#include "image/image_file.hpp"

namespace ibl {

/// Fills `image`, which has its size, with the linear values of sRGB `codes`: grey, grey and alpha, RGB, or RGBA.
template <class Code>
void set_integer_pixels(const Code* codes, std::size_t channels, ImageContent content, Image& image) {
    constexpr float white = std::numeric_limits<Code>::max();
    std::vector<float> linear(std::size_t{std::numeric_limits<Code>::max()} + 1);
    for (std::size_t code = 0; code < linear.size(); ++code) {
        linear[code] = srgb_to_linear(static_cast<float>(code) / white);
    }
    const bool keeps_alpha = channels % 2 == 0 && content != ImageContent::color;
    if (keeps_alpha) image.alpha.resize(image.pixel_count());
    parallel_for(image.pixel_count(), 1 << 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const Code* pixel = codes + i * channels;
            if (keeps_alpha) image.alpha[i] = static_cast<float>(pixel[channels - 1]) / white;
            for (std::size_t c = 0; c < 3; ++c) {
                image.rgb[3 * i + c] = linear[pixel[channels < 3 ? 0 : c]] * image.opacity(i);
            }
        }
    });
    image.from_integers = true;
    image.white_level = white;
    if (content != ImageContent::as_stored || std::ranges::all_of(image.alpha, [](float alpha) { return alpha == 1; }))
        return;
    image.straight_rgb.resize(image.rgb.size());
    for (std::size_t i = 0; i < image.rgb.size(); ++i)
        image.straight_rgb[i] = linear[codes[i / 3 * channels + (channels < 3 ? 0 : i % 3)]];
}

}  // namespace ibl
