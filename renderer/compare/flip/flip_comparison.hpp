#pragma once

#include <vector>

#include "compare/image_pair.hpp"

namespace ibl {

struct FlipVerdict {
    bool agree = false;
    FlipError error;
    std::vector<float> errors;  ///< for each pixel, from 0 to 1: that of its colour or of its alpha, if that is larger
    std::optional<PixelRegion> region;  ///< on a failure, where the error is largest
};

/// LDR-FLIP if either image was stored for a screen, else HDR-FLIP. The two have the same size and are finite.
FlipVerdict compare_with_flip(const ImagePair& pair, const CompareOptions& options);

}  // namespace ibl
