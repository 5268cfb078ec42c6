#pragma once

#include <array>
#include <string_view>

namespace ibl {

/// Of a linear output.
enum class ColorSpace { rec709, acescg, aces2065_1, rec2020, p3d65 };
constexpr auto color_space_names =
    std::to_array<std::string_view>({"rec709", "acescg", "aces2065-1", "rec2020", "p3d65"});

}  // namespace ibl
