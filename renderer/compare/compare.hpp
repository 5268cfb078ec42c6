#pragma once

#include "ibl/compare.hpp"
#include "image/image.hpp"

namespace ibl {

/// Both images are read with ImageContent::as_stored. Needs no device. Throws InputError for a bad mask or curve.
Comparison compare_images(const Image& image, const Image& golden, const CompareOptions& options);

/// A picture of where they differ, and by how much. Works for any two images, whatever their sizes.
/// `comparison` is what `compare_images` found.
DisplayImage draw_difference(const Image& image, const Image& golden, const CompareOptions& options,
                             const Comparison& comparison);

constexpr int longest_preview_side = 480;

/// The whole factor by which a report shrinks a picture. Lines and letters are this thick, so that they survive it.
inline int preview_factor(const DisplayImage& picture) {
    return (std::max({picture.width, picture.height, 1}) + longest_preview_side - 1) / longest_preview_side;
}

}  // namespace ibl
