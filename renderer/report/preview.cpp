#include <algorithm>
#include <cstdint>

#include <glm/common.hpp>
#include <glm/vec4.hpp>

#include "image/image_file.hpp"
#include "report/batch_report.hpp"

namespace ibl {
namespace {

glm::dvec4 pixel_at(const DisplayImage& picture, int x, int y) {
    const std::uint8_t* rgba = &picture.rgba[4 * (static_cast<std::size_t>(y) * picture.width + x)];
    return {rgba[0], rgba[1], rgba[2], rgba[3]};
}

/// Colours are weighted by their alpha, so that hidden ones do not tint an edge.
glm::dvec4 average(const DisplayImage& picture, const PixelRegion& box) {
    glm::dvec4 sum(0);
    for (int y = box.y; y < box.y + box.height; ++y) {
        for (int x = box.x; x < box.x + box.width; ++x) {
            const glm::dvec4 pixel = pixel_at(picture, x, y);
            sum += glm::dvec4(glm::dvec3(pixel), 1) * pixel.a;
        }
    }
    return {glm::dvec3(sum) / std::max(sum.a, 1.0), sum.a / (box.width * box.height)};
}

/// The pixel that is brightest and farthest from grey.
glm::dvec4 most_vivid(const DisplayImage& picture, const PixelRegion& box) {
    const auto vividness = [](const glm::dvec4& pixel) {
        const auto [least, most] = std::minmax({pixel.r, pixel.g, pixel.b});
        return most + 4 * (most - least);
    };
    glm::dvec4 best = pixel_at(picture, box.x, box.y);
    for (int y = box.y; y < box.y + box.height; ++y) {
        for (int x = box.x; x < box.x + box.width; ++x) {
            best = std::ranges::max(best, pixel_at(picture, x, y), {}, vividness);
        }
    }
    return best;
}

/// Shrinks by a whole factor, so that all boxes but those at the edges hold equally many pixels.
DisplayImage shrink(const DisplayImage& picture, int factor,
                    glm::dvec4 (*filter)(const DisplayImage&, const PixelRegion&)) {
    const auto divide_up = [](int number, int divisor) { return (number + divisor - 1) / divisor; };
    DisplayImage preview{.width = divide_up(picture.width, factor), .height = divide_up(picture.height, factor)};
    preview.rgba.resize(4 * static_cast<std::size_t>(preview.width) * preview.height);
    auto next = preview.rgba.begin();
    for (int y = 0; y < picture.height; y += factor) {
        for (int x = 0; x < picture.width; x += factor) {
            const PixelRegion box{x, y, std::min(factor, picture.width - x), std::min(factor, picture.height - y)};
            const glm::dvec4 pixel = glm::round(filter(picture, box));
            for (int channel = 0; channel < 4; ++channel) *next++ = static_cast<std::uint8_t>(pixel[channel]);
        }
    }
    return preview;
}

/// A page enlarges a tiny picture, and with it the blocks of a JPEG.
bool suits_jpeg(const DisplayImage& picture) {
    for (std::size_t i = 3; i < picture.rgba.size(); i += 4) {
        if (picture.rgba[i] != 255) return false;
    }
    return std::max(picture.width, picture.height) > longest_preview_side / 4;
}

}  // namespace

DisplayImage shrunk(const DisplayImage& picture, int factor) { return shrink(picture, factor, average); }

std::string encode_preview(const DisplayImage& picture) {
    const DisplayImage preview = shrunk(picture, preview_factor(picture));
    return encode_image(preview, suits_jpeg(preview) ? ImageFormat::jpeg : ImageFormat::png);
}

std::string encode_difference_preview(const DisplayImage& picture) {
    return encode_image(shrink(picture, preview_factor(picture), most_vivid), ImageFormat::png);
}

}  // namespace ibl
