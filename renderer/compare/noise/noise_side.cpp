#include "compare/noise/noise_side.hpp"

#include <cmath>
#include <cstddef>

#include "image/provenance.hpp"

namespace ibl {
namespace {

constexpr double groups = 4;  // with fewer samples than this a variance says little

double pick(const Color& color, Channel channel) {
    if (channel == Channel::luminance) return luminance(color);
    return channel == Channel::red ? color.r : channel == Channel::green ? color.g : color.b;
}

const Layer* find_variance(const Image& image, std::string_view name, std::size_t channels) {
    const Layer* layer = is_denoised(image) ? nullptr : image.find_layer(name);
    return layer != nullptr && layer->values.size() == channels * image.pixel_count() ? layer : nullptr;
}

/// The channels of a path rise and fall together, so for luminance it is their deviations that add up.
double stored_variance(const Layer& layer, std::size_t pixel, Channel channel) {
    if (channel == Channel::alpha) return layer.values[pixel];
    const auto deviation = [&](std::size_t index) { return std::sqrt(layer.values[3 * pixel + index]); };
    return square(pick({deviation(0), deviation(1), deviation(2)}, channel));
}

}  // namespace

Side read_side(const Image& image, Channel channel) {
    const Layer* color_variance = find_variance(image, "variance", 3);
    const Layer* layer = channel == Channel::alpha ? find_variance(image, "alpha_variance", 1) : color_variance;
    const auto provenance = read_provenance(image);
    const bool is_raw = provenance && provenance->integrator != "raycast" && !is_denoised(image);
    Side side{.values = std::vector<double>(image.pixel_count()),
              .variances = std::vector<double>(image.pixel_count()),
              .samples = is_raw ? provenance->samples : 0.0,
              .is_adaptive = is_raw && provenance->sample_ranges.empty(),
              .has_variance = color_variance != nullptr,
              .has_photons = has_photons(image)};
    for (std::size_t pixel = 0; pixel < image.pixel_count(); ++pixel) {
        const double value = channel == Channel::alpha ? image.opacity(pixel) : pick(image.color(pixel), channel);
        side.values[pixel] = value;
        if (layer == nullptr) continue;
        const double variance = stored_variance(*layer, pixel, channel);
        const bool usable = std::isfinite(variance) && variance >= 0 && (side.samples == 0 || side.samples >= groups);
        side.variances[pixel] = usable ? variance : square(value);
    }
    return side;
}

}  // namespace ibl
