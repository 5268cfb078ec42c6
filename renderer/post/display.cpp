#include "post/display.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "post/backplate.hpp"
#include "shared/tone_curves.h"

namespace ibl {
namespace {

int curve_of(Tonemap tonemap) {
    if (tonemap == Tonemap::neutral) return kernel::TONEMAP_NEUTRAL;
    if (tonemap == Tonemap::agx) return kernel::TONEMAP_AGX;
    return tonemap == Tonemap::aces ? kernel::TONEMAP_ACES : kernel::TONEMAP_CLIP;
}

int backing_of(const DisplaySettings& settings) {
    if (settings.backplate != nullptr) return kernel::BACKING_PLATE;
    return settings.over_black ? kernel::BACKING_BLACK : kernel::BACKING_NONE;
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

DisplayImage to_display(Device& device, const Image& image, const DisplaySettings& settings) {
    const Kernel kernel = device.kernel(Program::from_file("entry/display.cl"), "to_display");
    const auto gain = static_cast<float>(std::exp2(std::clamp(settings.stops, -126.0, 127.0)));
    DisplayImage display{.width = image.width, .height = image.height};
    display.rgba.resize(4 * image.pixel_count());

    const BulkVector<float> cover = settings.backplate != nullptr
                                        ? scale_to_cover(*settings.backplate, image.width, image.height)
                                        : BulkVector<float>();

    // In strips, so that any image fits any device.
    constexpr std::size_t strip_pixels = 1 << 22;
    for (std::size_t first = 0; first < image.pixel_count(); first += strip_pixels) {
        const std::size_t count = std::min(strip_pixels, image.pixel_count() - first);
        const Memory rgb = device.borrow(std::span(image.rgb).subspan(3 * first, 3 * count));
        const Memory alpha = image.alpha.empty() ? device.upload(std::vector<float>(count, 1))
                                                 : device.borrow(std::span(image.alpha).subspan(first, count));
        const Memory backplate = device.borrow(
            std::span(cover).subspan(std::min(3 * first, cover.size()), std::min(3 * count, cover.size())));
        const auto strip = std::span(display.rgba).subspan(4 * first, 4 * count);
        const Memory result = device.allocate_for(strip);
        device.launch(kernel, count, plain_group_size(kernel),
                      {rgb, alpha, static_cast<unsigned>(count), gain, curve_of(settings.tonemap), backing_of(settings),
                       backplate, result});
        device.download(result, strip);
    }
    return display;
}

}  // namespace ibl
