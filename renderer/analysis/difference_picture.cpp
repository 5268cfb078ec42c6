#include <glm/common.hpp>

#include "analysis/flip_comparison.hpp"
#include "analysis/noise_comparison.hpp"
#include "analysis/prepared_pair.hpp"
#include "analysis/threshold_comparison.hpp"

namespace ibl {
namespace {

/// For each pixel of the image; 1 is the level of an alarm.
std::vector<float> significance_of(const ImagePair& pair, const CompareOptions& options) {
    if (pair.mode_for(options) == CompareMode::threshold) return compare_with_thresholds(pair, options).significance;
    const bool can_be_tested =
        pair.have_same_size() && non_finite_pixels(pair.image).count == 0 && non_finite_pixels(pair.golden).count == 0;
    if (can_be_tested && options.mode == CompareMode::flip) {
        std::vector<float> errors = compare_with_flip(pair, options).errors;
        for (float& error : errors) error /= std::max(static_cast<float>(options.flip_mean), 1e-6F);
        return errors;
    }
    // Without a test of the noise, only the faults that prevent it are marked.
    return can_be_tested ? compare_with_noise(pair.image, pair.golden).significance
                         : std::vector<float>(pair.image.pixel_count());
}

/// A dim grey copy of the golden, which turns blue near the alarm level, red at it and yellow far above.
Color shade(const Color& golden, float significance) {
    if (significance > 1) return {1, std::min(std::log2(significance) / 8, 0.9F), 0};
    const float brightness = std::max(luminance(golden), 0.0F);
    const Color backdrop(0.4F * linear_to_srgb(1 - 1 / (1 + brightness)));
    return glm::mix(backdrop, Color(0.1F, 0.35F, 0.9F), significance > 0.5F ? 2 * significance - 1 : 0);
}

Color color_at(const ImagePair& pair, const std::vector<float>& significance, int x, int y) {
    const auto holds = [&](const Image& image) { return x < image.width && y < image.height; };
    const Color cyan(0, 0.8F, 0.8F);
    const Color magenta(1, 0, 1);
    if (!holds(pair.image) || !holds(pair.golden)) return cyan;
    const std::size_t pixel = pixel_at(pair.image, x, y);
    const glm::vec4 wanted = rgba(pair.golden, pixel_at(pair.golden, x, y));
    if (!is_finite(rgba(pair.image, pixel)) || !is_finite(wanted)) return magenta;
    return shade(Color(wanted), significance[pixel]);
}

}  // namespace

DisplayImage draw_difference(const Image& image, const Image& golden, const CompareOptions& options) {
    const PreparedPair prepared(image, golden, options);
    const ImagePair pair = prepared.pair();
    const std::vector<float> significance = significance_of(pair, options);
    // The larger of the two, not a canvas around both: that of a tall image and a wide one could be huge.
    const Image& frame = pair.golden.pixel_count() > pair.image.pixel_count() ? pair.golden : pair.image;
    DisplayImage picture{frame.width, frame.height, {}};
    picture.rgba.reserve(4 * frame.pixel_count());
    for (int y = 0; y < frame.height; ++y) {
        for (int x = 0; x < frame.width; ++x) {
            const glm::vec4 color(color_at(pair, significance, x, y), 1);
            for (int c = 0; c < 4; ++c) picture.rgba.push_back(static_cast<std::uint8_t>(std::lround(255 * color[c])));
        }
    }
    return picture;
}

}  // namespace ibl
