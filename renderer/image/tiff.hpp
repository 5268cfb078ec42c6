#pragma once

#include <string_view>

#include "image/image_file.hpp"
#include "image/image_source.hpp"
#include "image/stored_image.hpp"

namespace ibl::tiff {

bool is_tiff(std::string_view file);

/// Fails if the file is cut, or of a kind that is not read.
ImageClaim survey(ImageSource& source);

/// Floats are linear, and integers are sRGB unless the file names another colour space.
StoredImage read(ImageSource& source, ImageContent content);

/// An upright picture. Integers are only scaled to end at 1, and keep their curve. Colours are not multiplied by alpha,
/// unless `is_premultiplied` says so.
struct Samples {
    StoredImage stored;
    int bits = 8;
    ColorTags colors;  ///< of integers
    bool is_premultiplied = false;
    bool explains_alpha = false;  ///< the file says which kind it has
};

Samples read_samples(ImageSource& source, ImageContent content);

}  // namespace ibl::tiff
