#pragma once

#include "image/image.hpp"

namespace ibl {

/// The RGB of a photograph scaled, in its own proportions, until it covers a film, and cropped about its middle.
BulkVector<float> scale_to_cover(const Image& photograph, int width, int height);

}  // namespace ibl
