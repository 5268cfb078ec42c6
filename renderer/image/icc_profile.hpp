#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "core/color.hpp"
#include "image/image_source.hpp"

// All that images need of Little CMS.
namespace ibl {

/// Replaces a file's values, from 0 to 1, by linear Rec. 709, which is not clipped. Any thread may call it.
using ColorTransform = std::function<void(std::span<Color> values)>;

struct IccTransform {
    ColorTransform make_linear;
    bool adds_channels = false;  ///< it is a curve for each channel and a matrix, as most are
};

/// Relative colorimetric, with black taken to black. Nothing, with a warning, if the profile is damaged or does not
/// suit the pixels.
std::optional<IccTransform> icc_transform(std::string_view profile, bool is_grey, const ImageSource& source);

}  // namespace ibl
