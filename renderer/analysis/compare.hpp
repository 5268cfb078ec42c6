#pragma once

#include "ibl/compare.hpp"
#include "image/image.hpp"

namespace ibl {

/// Both images are read with ImageContent::as_stored. Needs no device. Throws InputError for a bad mask or curve.
Comparison compare_images(const Image& image, const Image& golden, const CompareOptions& options);

/// A picture of where they differ, and how clearly. Works for any two images, whatever their sizes.
DisplayImage draw_difference(const Image& image, const Image& golden, const CompareOptions& options);

}  // namespace ibl
