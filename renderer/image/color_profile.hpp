#pragma once

#include <optional>

#include <glm/mat3x3.hpp>

#include "image/icc_profile.hpp"
#include "image/image_file.hpp"

namespace ibl {

/// How the integers of a file that is not sRGB become light.
struct ColorProfile {
    ColorTransform make_linear;
    bool is_hdr = false;  ///< it goes on above white
};

/// Nothing for sRGB, however the file says it. Warns of tags that cannot be used.
std::optional<ColorProfile> color_profile(const ColorTags& tags, const ImageSource& source);

/// The primaries alone of an ICC profile, for values that are linear already. Nothing for Rec. 709.
std::optional<glm::dmat3> conversion_by_profile(const ColorTags& tags, const ImageSource& source);

/// Corrects an image of integers that was decoded as sRGB, if its tags say that it is something else.
void apply_color_tags(const ColorTags& tags, const ImageSource& source, ImageContent content, Image& image);

}  // namespace ibl
