#pragma once

#include <string>
#include <string_view>

// How a JPEG names its colour space.
namespace ibl {

/// Joins the parts of an ICC profile, by libjpeg. `header` is the file up to its first coded pixels. Empty if a part is
/// missing.
std::string jpeg_icc_profile(std::string_view header);

/// Cameras embed no profile, and mark Adobe RGB in the `Exif` segment.
bool exif_names_adobe_rgb(std::string_view segment);

}  // namespace ibl
