#include "post/display.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "image/cropping.hpp"
#include "image/overshoot.hpp"
#include "image/primaries.hpp"
#include "image/provenance.hpp"
#include "image/stored_image.hpp"
#include "post/backplate.hpp"
#include "render/programs.hpp"
#include "shared/tone_curves.h"

namespace ibl {
namespace {

int curve_of(Tonemap tonemap) {
    if (tonemap == Tonemap::neutral) return kernel::TONEMAP_NEUTRAL;
    if (tonemap == Tonemap::matte) return kernel::TONEMAP_MATTE;
    if (tonemap == Tonemap::agx) return kernel::TONEMAP_AGX;
    return tonemap == Tonemap::aces ? kernel::TONEMAP_ACES : kernel::TONEMAP_CLIP;
}

int backing_of(const Image& image, const DisplaySettings& settings) {
    if (settings.backplate != nullptr)
        return image.attributes.contains(backdrop_attribute) ? kernel::BACKING_PLATE_WITH_LIGHT : kernel::BACKING_PLATE;
    if (settings.background) return kernel::BACKING_COLOR;
    if (settings.over_black) return kernel::BACKING_BLACK;
    return image.attributes.contains(shadows_attribute) ? kernel::BACKING_NONE_WITH_SHADOWS : kernel::BACKING_NONE;
}

BulkVector<float> what_lies_behind(const Image& image, const DisplaySettings& settings) {
    if (settings.backplate == nullptr) {
        const Color color = settings.background.value_or(Color(0));
        return {color.r, color.g, color.b};
    }
    const auto [x, y, width, height] = image.place();
    const bool is_inside = x >= 0 && y >= 0 && x + image.width <= width && y + image.height <= height;
    if (!image.placement || !is_inside) return scale_to_cover(*settings.backplate, image.width, image.height);
    BulkVector<float> cover = scale_to_cover(*settings.backplate, width, height);
    crop(cover, width, height, {x, y, image.width, image.height});
    return cover;
}

/// The view's values, decoded as if they were sRGB and premultiplied, so that `to_display` only has to clip them.
BulkVector<float> through_view(const Image& image, const DisplaySettings& settings, float gain) {
    const auto viewed = [&](BulkVector<float> rgb, const auto& factor_at) {
        for (std::size_t i = 0; i < rgb.size(); ++i) rgb[i] *= factor_at(i / 3);
        settings.view->apply(rgb, settings.working_space);
        for (float& value : rgb) value = value > 0 ? srgb_to_linear(std::min(value, 1.0F)) : 0;
        return rgb;
    };
    const auto opacity = [&](std::size_t pixel) { return std::clamp(image.opacity(pixel), 0.0F, 1.0F); };
    const auto plain = [&](std::size_t /*pixel*/) { return gain; };
    BulkVector<float> shown =
        viewed(image.rgb, [&](std::size_t pixel) { return opacity(pixel) > 0 ? gain / opacity(pixel) : 0; });
    for (std::size_t i = 0; i < shown.size(); ++i) shown[i] *= opacity(i / 3);
    const int backing = backing_of(image, settings);
    if (backing != kernel::BACKING_COLOR && backing != kernel::BACKING_PLATE_WITH_LIGHT) return shown;
    // As the kernel does for the highlights of glass. A view may lift black, which must not tint the background.
    const BulkVector<float> whole = viewed(image.rgb, plain);
    const BulkVector<float> black = viewed({0, 0, 0}, plain);
    for (std::size_t i = 0; i < shown.size(); ++i) shown[i] = std::max(shown[i], whole[i] - black[i % 3]);
    return shown;
}

}  // namespace

Tonemap tonemap_called(const std::string& name) {
    const auto place = std::ranges::find(tonemap_names, lower_case(name)) - tonemap_names.begin();
    if (place < std::ssize(tonemap_names)) return static_cast<Tonemap>(place);
    throw InputError(fmt::format("--tonemap {}: expected {}", printable(name), alternatives(tonemap_names)));
}

void check_exposure(double stops) {
    if (std::isnan(stops) || std::abs(stops) > limits::stops) {
        throw InputError(
            fmt::format("--exposure {}: expected a number from {} to {}", stops, -limits::stops, limits::stops));
    }
}

Color tone_mapped(const Color& radiance, Tonemap tonemap) { return kernel::tonemap(curve_of(tonemap), radiance); }

DisplayImage to_display(Device& device, const Image& given, const DisplaySettings& settings) {
    const std::optional<Image> balanced =
        settings.white ? std::optional(converted(given, white_balancing(*settings.white))) : std::nullopt;
    const Image& image = balanced ? *balanced : given;
    const Kernel kernel = device.kernel(small_program(), "to_display");
    const auto gain = static_cast<float>(std::exp2(std::clamp(settings.stops, -126.0, 127.0)));
    const bool has_view = settings.view != nullptr;
    const bool is_deep = settings.bits == 16;
    const BulkVector<float> viewed = has_view ? through_view(image, settings, gain) : BulkVector<float>();
    const BulkVector<float> behind = what_lies_behind(image, settings);
    DisplayImage display{
        .width = image.width, .height = image.height, .is_srgb = !has_view || settings.view->is_for_srgb()};
    display.rgba.resize(4 * image.pixel_count());

    // In strips, so that any image fits any device.
    constexpr std::size_t strip_pixels = 1 << 20;
    BulkVector<std::uint16_t> strip;
    for (std::size_t first = 0; first < image.pixel_count(); first += strip_pixels) {
        const std::size_t count = std::min(strip_pixels, image.pixel_count() - first);
        const Memory rgb = device.borrow(std::span(has_view ? viewed : image.rgb).subspan(3 * first, 3 * count));
        const Memory alpha = image.alpha.empty() ? device.upload(std::vector<float>(count, 1))
                                                 : device.borrow(std::span(image.alpha).subspan(first, count));
        const Memory back = device.borrow(
            settings.backplate != nullptr ? std::span(behind).subspan(3 * first, 3 * count) : std::span(behind));
        strip.resize(4 * count);
        const Memory result = device.allocate_for(strip);
        device.launch(kernel, count, plain_group_size(kernel),
                      {rgb, alpha, static_cast<unsigned>(count), has_view ? 1.0F : gain,
                       curve_of(has_view ? Tonemap::clip : settings.tonemap), backing_of(image, settings), back,
                       is_deep ? 65535.0F : 255.0F, result});
        device.download(result, strip);
        std::ranges::transform(strip, &display.rgba[4 * first], [&](int value) {
            return static_cast<std::uint8_t>(is_deep ? (value + 128) / 257 : value);
        });
        if (is_deep) display.deep_rgba.insert(display.deep_rgba.end(), strip.begin(), strip.end());
    }
    return display;
}

}  // namespace ibl
