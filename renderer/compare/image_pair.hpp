#pragma once

#include <algorithm>
#include <cmath>

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include "compare/compare.hpp"
#include "image/provenance.hpp"

namespace ibl {

inline glm::vec4 rgba(const Image& image, std::size_t pixel) { return {image.color(pixel), image.opacity(pixel)}; }

inline bool is_finite(const glm::vec4& value) {
    return std::isfinite(value.r) && std::isfinite(value.g) && std::isfinite(value.b) && std::isfinite(value.a);
}

inline std::size_t pixel_at(const Image& image, int x, int y) {
    return static_cast<std::size_t>(y) * static_cast<std::size_t>(image.width) + static_cast<std::size_t>(x);
}

/// Two images laid on each other at their top left corners, as a PreparedPair gives them.
struct ImagePair {
    const Image& image;
    const Image& golden;
    std::span<const std::uint8_t>
        mask{};            ///< 0 for a pixel that does not count, and is black in both; empty if all count
    glm::ivec2 origin{0};  ///< where their first pixel lies in the whole picture

    bool counts(std::size_t pixel) const { return mask.empty() || mask[pixel] != 0; }
    std::size_t counted_pixels() const {
        return image.pixel_count() - static_cast<std::size_t>(std::ranges::count(mask, 0));
    }

    /// A region of these pixels, as users are told of it.
    PixelRegion in_whole_picture(const PixelRegion& region) const {
        return {region.x + origin.x, region.y + origin.y, region.width, region.height};
    }

    bool have_same_size() const { return image.width == golden.width && image.height == golden.height; }

    /// Never `automatic`.
    CompareMode mode_for(const CompareOptions& options) const {
        if (options.mode != CompareMode::automatic) return options.mode;
        const auto has_variance = [](const Image& one) {
            return !is_denoised(one) && one.find_layer("variance") != nullptr;
        };
        return has_variance(image) || has_variance(golden) ? CompareMode::noise : CompareMode::threshold;
    }

    /// Calls `visit(x, y, the image's RGBA, the golden's)` for each pixel that both have, that counts and that is
    /// finite in both.
    template <class Visit>
    void for_each_finite(Visit visit) const {
        for (int y = 0; y < std::min(image.height, golden.height); ++y) {
            for (int x = 0; x < std::min(image.width, golden.width); ++x) {
                if (!counts(pixel_at(image, x, y))) continue;
                const glm::vec4 found = rgba(image, pixel_at(image, x, y));
                const glm::vec4 wanted = rgba(golden, pixel_at(golden, x, y));
                if (is_finite(found) && is_finite(wanted)) visit(x, y, found, wanted);
            }
        }
    }
};

/// How many pixels were added, and the box around them.
struct PixelTally {
    std::size_t count = 0;
    PixelRegion box;

    void add(int x, int y) {
        if (count++ == 0) box = {x, y, 1, 1};
        const int left = std::min(box.x, x);
        const int top = std::min(box.y, y);
        box = {left, top, std::max(box.x + box.width, x + 1) - left, std::max(box.y + box.height, y + 1) - top};
    }
};

inline PixelTally non_finite_pixels(const Image& image) {
    PixelTally tally;
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            if (!is_finite(rgba(image, pixel_at(image, x, y)))) tally.add(x, y);
        }
    }
    return tally;
}

}  // namespace ibl
