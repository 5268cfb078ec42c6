#pragma once

#include <vector>

#include "compare/image_pair.hpp"

namespace ibl {

/// For each pixel, the change that noise does not explain, as a share of the golden, in the channel where that is
/// largest; 0 where none stands out. The images have one size, are finite, and failed the test of
/// their noise in `region`, with the change `reported`.
std::vector<float> estimate_real_change(const ImagePair& pair, const PixelRegion& region,
                                        std::optional<double> reported);

}  // namespace ibl
