#include "compare/development.hpp"

#include <glm/common.hpp>
#include <glm/exponential.hpp>

#include "compare/image_pair.hpp"
#include "core/parallel.hpp"
#include "image/provenance.hpp"
#include "post/display.hpp"
#include "post/exposure.hpp"
#include "shared/tone_curves.h"

namespace ibl {
namespace {

constexpr float level_of_8_bits = 1 / 255.0F;
constexpr float tie_margin = 0.1F * level_of_8_bits;     // covers half floats, and a device's arithmetic
constexpr float jpeg_rounding = 1.5F * level_of_8_bits;  // to luma and chroma, and back
constexpr float jpeg_deviation = 3 * level_of_8_bits;    // of its ringing, at a high quality

/// The level of `shown`'s file that is nearest to `value`, or `theirs` if that is as good a rounding of it.
float rounded_like(const Image& shown, float value, float theirs) {
    const float white = shown.white_level;
    const float leeway = 0.5F / white + (shown.is_lossy ? jpeg_rounding : tie_margin);
    return std::round((std::abs(value - theirs) <= leeway ? theirs : value) * white) / white;
}

/// Premultiplied radiance as a screen's linear light.
struct ScreenCurve {
    float gain;
    Tonemap tonemap;
    float opacity;
    bool over_black;
    bool has_shadows;

    Color operator()(const Color& radiance) const {
        if (opacity <= 0) return Color(0);
        return tone_mapped(radiance / opacity * gain, tonemap) * (over_black ? opacity : 1);
    }
};

/// From the curve's rise over a standard deviation. Both ways, since a white pixel can only get darker.
Color variance_on_screen(const ScreenCurve& curve, const Color& radiance, const Color& variance) {
    const Color deviation = glm::sqrt(variance);
    const Color middle = curve(radiance);
    const Color rise =
        glm::max(glm::abs(curve(radiance + deviation) - middle), glm::abs(curve(radiance - deviation) - middle));
    return rise * rise;
}

void develop_pixel(const Image& shown, const ScreenCurve& curve, bool keeps_alpha, std::size_t pixel, Image& linear) {
    const Color light = curve(linear.color(pixel));
    const float stored = curve.has_shadows ? kernel::alpha_for_browsers(curve.opacity, light) : curve.opacity;
    const float opacity = keeps_alpha ? rounded_like(shown, stored, shown.opacity(pixel)) : 1;
    const Color theirs = shown.opacity(pixel) > 0 ? shown.color(pixel) / shown.opacity(pixel) : Color(0);
    for (int c = 0; c < 3; ++c) {
        const float level = rounded_like(shown, linear_to_srgb(light[c]), linear_to_srgb(theirs[c]));
        linear.rgb[3 * pixel + c] = srgb_to_linear(level) * opacity;
    }
    if (!linear.alpha.empty()) linear.alpha[pixel] = opacity;
}

/// The developed image's variance knows nothing of the other's fireflies, and where there is noise any excess may be
/// one.
void allow_for_own_noise(const Image& shown, const Image& developed, Layer& variance) {
    for (std::size_t i = 0; i < variance.values.size(); ++i) {
        const float excess = shown.rgb[i] - developed.rgb[i];
        if (excess > 0 && variance.values[i] > 0) variance.values[i] = std::max(variance.values[i], excess * excess);
        if (!shown.is_lossy) continue;
        const float rise = srgb_to_linear(linear_to_srgb(shown.rgb[i]) + jpeg_deviation) - shown.rgb[i];
        variance.values[i] += rise * rise;
    }
}

}  // namespace

Development development_for(const Image& linear, const Image& shown, const CompareOptions& options) {
    Coverage coverage = shown.is_lossy ? Coverage::over_black : Coverage::as_alpha;
    if (options.ignore_alpha) coverage = shown.straight_rgb.empty() ? Coverage::over_black : Coverage::left_out;
    check_exposure(options.exposure.value_or(0));
    return {options.auto_exposure ? automatic_stops(linear) : options.exposure.value_or(0),
            options.tonemap ? tonemap_called(*options.tonemap) : Tonemap::neutral, coverage};
}

void develop_like(Image& shown, const Development& development, Image& linear) {
    const bool keeps_alpha = development.coverage == Coverage::as_alpha;
    std::erase_if(linear.layers, [&](const Layer& layer) {
        const bool is_of_alpha = layer.name == "alpha_variance" && keeps_alpha;
        const bool is_of_color = layer.name == "variance" && layer.channels.size() == 3;
        return is_denoised(linear) || (!is_of_alpha && !is_of_color);
    });
    const auto found = std::ranges::find(linear.layers, "variance", &Layer::name);
    Layer* variance = found != linear.layers.end() ? &*found : nullptr;
    const auto gain = static_cast<float>(std::exp2(std::clamp(development.stops, -126.0, 127.0)));
    const bool has_shadows = linear.attributes.contains(shadows_attribute);
    parallel_for(linear.pixel_count(), 1 << 14, [&](std::size_t begin, std::size_t end) {
        for (std::size_t pixel = begin; pixel < end; ++pixel) {
            // The curve would hide a NaN or an infinity.
            if (!is_finite(rgba(linear, pixel))) continue;
            const ScreenCurve curve{gain, development.tonemap, std::clamp(linear.opacity(pixel), 0.0F, 1.0F),
                                    development.coverage == Coverage::over_black, has_shadows};
            if (variance != nullptr) {
                float* values = &variance->values[3 * pixel];
                const Color after = variance_on_screen(curve, linear.color(pixel), {values[0], values[1], values[2]});
                for (int c = 0; c < 3; ++c) values[c] = after[c];
            }
            develop_pixel(shown, curve, keeps_alpha, pixel, linear);
        }
    });
    shown.layers = linear.layers;
    for (Layer& layer : shown.layers) {
        if (layer.name == "variance") allow_for_own_noise(shown, linear, layer);
    }
    linear.from_integers = true;
}

}  // namespace ibl
