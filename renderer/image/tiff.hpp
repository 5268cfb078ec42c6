#pragma once

#include <string_view>

#include "image/image_file.hpp"
#include "image/image_source.hpp"
#include "image/stored_image.hpp"

namespace ibl::tiff {

bool is_tiff(std::string_view file);

/// Fails if the file is cut, or of a kind that is not read.
ImageClaim survey(ImageSource& source);

/// Floats are linear, and integers are sRGB.
StoredImage read(ImageSource& source, ImageContent content);

/// An upright picture. Floats are as `read_image` gives them. Integers are only scaled to end at 1: they keep their
/// curve, and are not multiplied by alpha.
struct Samples {
    StoredImage stored;
    int bits = 8;
};

Samples read_samples(ImageSource& source, ImageContent content);

}  // namespace ibl::tiff
