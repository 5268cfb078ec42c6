#pragma once

#include <functional>
#include <optional>

#include "image/color_tags.hpp"
#include "image/primaries.hpp"

namespace ibl {

struct NamedEncoding {
    Primaries primaries{};
    std::function<float(float)> curve;  ///< from a stored value, of 0 to 1, to linear light with 1 for white
    bool is_hdr = false;
};

/// Nothing unless they are known, and describe RGB. `top_level` is the largest integer that the file can hold.
std::optional<NamedEncoding> encoding_of(const CodePoints& points, float top_level);

}  // namespace ibl
