// The numbers are those of ITU-T H.273, tables 2 and 3.
#include "image/code_points.hpp"

#include <algorithm>
#include <cmath>

namespace ibl {
namespace {

constexpr int pq_code = 16;
constexpr int hlg_code = 18;

std::optional<Primaries> primaries_numbered(int code) {
    switch (code) {
    case 1:
        return rec709_primaries;
    case 4:
        return Primaries{0.67F, 0.33F, 0.21F, 0.71F, 0.14F, 0.08F, 0.310F, 0.316F};
    case 5:
        return Primaries{0.64F, 0.33F, 0.29F, 0.60F, 0.15F, 0.06F, 0.3127F, 0.329F};
    case 6:
    case 7:
        return Primaries{0.63F, 0.34F, 0.31F, 0.595F, 0.155F, 0.07F, 0.3127F, 0.329F};
    case 9:
        return linear_space_of(ColorSpace::rec2020).second;
    case 10:
        return xyz_primaries;
    case 11:
        return Primaries{0.68F, 0.32F, 0.265F, 0.69F, 0.15F, 0.06F, 0.314F, 0.351F};
    case 12:
        return linear_space_of(ColorSpace::p3d65).second;
    default:
        return std::nullopt;
    }
}

float bt709_to_linear(float value) {
    return value < 0.081F ? value / 4.5F : std::pow((value + 0.099F) / 1.099F, 1 / 0.45F);
}

/// White is 203 cd/m², as in ITU-R BT.2408.
float pq_to_linear(float value) {
    const double root = std::pow(value, 32.0 / 2523);
    const double ratio = std::max(root - 107.0 / 128, 0.0) / (2413.0 / 128 - 2392.0 / 128 * root);
    return static_cast<float>(std::pow(ratio, 8192.0 / 1305) * 10'000 / 203);
}

/// The scene's light. White is a signal of 75 %, as in ITU-R BT.2408.
float hlg_to_linear(float value) {
    const auto light = [](float v) {
        return v <= 0.5F ? v * v / 3 : (std::exp((v - 0.55991073F) / 0.17883277F) + 0.28466892F) / 12;
    };
    return light(value) / light(0.75F);
}

std::function<float(float)> curve_numbered(int code) {
    switch (code) {
    case 1:
    case 6:
    case 14:
    case 15:
        return bt709_to_linear;
    case 4:
        return [](float value) { return std::pow(value, 2.2F); };
    case 5:
        return [](float value) { return std::pow(value, 2.8F); };
    case 8:
        return [](float value) { return value; };
    case 13:
        return srgb_to_linear;
    case pq_code:
        return pq_to_linear;
    case hlg_code:
        return hlg_to_linear;
    default:
        return nullptr;
    }
}

}  // namespace

std::optional<NamedEncoding> encoding_of(const CodePoints& points, float top_level) {
    const std::optional<Primaries> primaries = primaries_numbered(points.primaries);
    const std::function<float(float)> curve = curve_numbered(points.transfer);
    if (!primaries || !curve || points.matrix != 0) return std::nullopt;
    NamedEncoding encoding{*primaries, curve, points.transfer == pq_code || points.transfer == hlg_code};
    if (points.is_full_range) return encoding;
    encoding.curve = [curve, scale = 256 * top_level / (top_level + 1)](float value) {
        return curve(std::clamp((value * scale - 16) / (235 - 16), 0.0F, 1.0F));
    };
    return encoding;
}

}  // namespace ibl
