#include "report/shown_images.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "compare/development.hpp"
#include "core/parallel.hpp"
#include "post/display.hpp"
#include "post/exposure.hpp"

namespace ibl {
namespace {

constexpr DisplaySettings unchanged{.tonemap = Tonemap::clip};

/// NaN becomes 0.
std::uint8_t screen_level(float value) {
    return static_cast<std::uint8_t>(std::lround(value > 0 ? 255 * std::min(value, 1.0F) : 0));
}

DisplayImage show_image(const Image& image, const DisplaySettings& for_linear, bool ignores_alpha) {
    const DisplaySettings& settings = image.from_integers ? unchanged : for_linear;
    const auto gain = static_cast<float>(std::exp2(settings.stops));
    const auto& rgb = ignores_alpha && !image.straight_rgb.empty() ? image.straight_rgb : image.rgb;
    DisplayImage shown{.width = image.width, .height = image.height};
    shown.rgba.resize(4 * image.pixel_count());
    parallel_for(image.pixel_count(), 1 << 14, [&](std::size_t begin, std::size_t end) {
        for (std::size_t pixel = begin; pixel < end; ++pixel) {
            const float opacity = ignores_alpha ? 1 : std::min(image.opacity(pixel), 1.0F);
            const Color stored(rgb[3 * pixel], rgb[3 * pixel + 1], rgb[3 * pixel + 2]);
            const Color light = tone_mapped(opacity > 0 ? stored / opacity * gain : Color(0), settings.tonemap);
            for (int c = 0; c < 3; ++c) shown.rgba[4 * pixel + c] = screen_level(linear_to_srgb(light[c]));
            shown.rgba[4 * pixel + 3] = screen_level(opacity);
        }
    });
    return shown_in_place(std::move(shown), image.place());
}

DisplaySettings settings_for_linear(const Image& image, const Image& golden, const CompareOptions& options) {
    const Image& linear = golden.from_integers ? image : golden;
    if (linear.from_integers) return unchanged;
    if (asks_to_develop(options)) {
        const Development development = development_for(linear, golden.from_integers ? golden : image, options);
        return {.stops = development.stops, .tonemap = development.tonemap};
    }
    return image.from_integers || golden.from_integers ? unchanged : DisplaySettings{.stops = automatic_stops(linear)};
}

}  // namespace

void show_images(const std::optional<Image>& image, const std::optional<Image>& golden, const CompareOptions& options,
                 ShownPictures& shown) {
    if (!image && !golden) return;
    const DisplaySettings settings =
        settings_for_linear(image ? *image : golden.value(), golden ? *golden : image.value(), options);
    if (image) shown.render = show_image(*image, settings, options.ignore_alpha);
    if (golden) shown.golden = show_image(*golden, settings, options.ignore_alpha);
}

}  // namespace ibl
