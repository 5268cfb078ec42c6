#include "inspect/statistics.hpp"

#include <algorithm>

namespace ibl {
namespace {

constexpr std::size_t strip_pixels = 1 << 22;

bool is_finite(const Color& color) { return std::isfinite(luminance(color)); }

/// A copy in `storage` whose non-finite pixels are black.
std::span<const float> without_non_finite(std::span<const float> rgb, BulkVector<float>& storage) {
    storage.assign(rgb.begin(), rgb.end());
    for (std::size_t i = 0; i < rgb.size(); i += 3) {
        if (!is_finite({rgb[i], rgb[i + 1], rgb[i + 2]})) std::fill_n(&storage[i], 3, 0.0F);
    }
    return storage;
}

}  // namespace

Statistics gather_statistics(Device& device, const Image& image) {
    Statistics statistics{
        .luminance = reduce(device, {.kind = Expression::Kind::luminance, .stride = 3}, image.pixel_count(), image.rgb),
        .survey = survey_map(image)};

    const std::size_t width = image.width;
    const std::size_t height = image.height;
    const std::size_t strip_rows = strip_pixels / width;
    HarmonicProjection projection(image.width, image.height);
    BulkVector<float> storage;
    for (std::size_t top = 0; top < height; top += strip_rows) {
        const std::size_t pixels = std::min(strip_rows, height - top) * width;
        std::span<const float> strip = std::span(image.rgb).subspan(3 * top * width, 3 * pixels);
        if (statistics.luminance.non_finite > 0) strip = without_non_finite(strip, storage);
        for (int channel = 0; channel < 3; ++channel) {
            const Expression value{.offset = static_cast<std::size_t>(channel), .stride = 3};
            statistics.mean[channel] += reduce(device, value, pixels, strip).sum;
        }
        projection.add_rows(device, top, strip);
    }
    statistics.mean /= static_cast<double>(std::max<std::size_t>(statistics.luminance.finite, 1));
    statistics.harmonics = projection.result();
    return statistics;
}

}  // namespace ibl
