#include "post/white_balance.hpp"

#include <sstream>

#include <fmt/format.h>
#include <glm/common.hpp>

#include "core/numbers.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "image/bad_texels.hpp"
#include "image/temperature.hpp"

namespace ibl {
namespace {

constexpr const char* light_color_attribute = "ibl:lightColor";

std::optional<glm::dvec3> recorded_light_color(const Image& image) {
    const auto found = image.attributes.find(light_color_attribute);
    if (found == image.attributes.end()) return std::nullopt;
    glm::dvec3 light(0);
    std::istringstream(found->second) >> light.r >> light.g >> light.b;
    return light;
}

}  // namespace

WhiteBalance white_balance_called(const std::string& text) {
    if (lower_case(text) == "auto") return {};
    const std::optional<double> kelvin = parse_whole_text<double>(text);
    if (kelvin >= lowest_kelvin && kelvin <= highest_kelvin) return {kelvin};
    throw InputError(fmt::format("--white-balance {}: expected auto, or kelvins from {} to {}", printable(text),
                                 lowest_kelvin, highest_kelvin));
}

void record_light_color(const Color& light, Image& image) {
    image.attributes[light_color_attribute] = fmt::format("{} {} {}", light.r, light.g, light.b);
}

glm::dvec3 sum_of_light(const Image& image) {
    glm::dvec3 light(0);
    for (std::size_t pixel = 0; pixel < image.pixel_count(); ++pixel) light += as_light(image.color(pixel));
    return light;
}

void follow_change_of_light(const glm::dvec3& sum_before, Image& image) {
    if (const std::optional<glm::dvec3> light = recorded_light_color(image))
        record_light_color(Color(*light * sum_of_light(image) / glm::max(sum_before, 1e-30)), image);
}

Color white_of(const WhiteBalance& balance, const Image& image) {
    if (balance.kelvin) return color_of_temperature(*balance.kelvin);
    const std::optional<glm::dvec3> recorded = recorded_light_color(image);
    const glm::dvec3 light = recorded ? *recorded : sum_of_light(image);
    // A light of one pure colour cannot be made white.
    const double most = std::max({light.r, light.g, light.b});
    return most > 0 ? Color(glm::max(light / most, 0.03)) : Color(1);
}

}  // namespace ibl
