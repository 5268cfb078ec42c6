#pragma once

#include "ibl/picture.hpp"
#include "image/image.hpp"

namespace ibl {

/// Keeps the pixels of `region`, of an array that has all those of a picture.
void crop(BulkVector<float>& values, int whole_width, int whole_height, const PixelRegion& region);

/// Likewise with all layers. The image then knows its place.
void crop(Image& whole, const PixelRegion& region);

}  // namespace ibl
