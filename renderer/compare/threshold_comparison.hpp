#pragma once

#include <vector>

#include "compare/image_pair.hpp"

namespace ibl {

struct ThresholdVerdict {
    bool agree = false;
    bool hard_failure = false;  ///< `hard_fail` alone decided it
    PixelTally failures;
    double rmse = 0;
    double max_error = 0;
    PixelRegion worst;                ///< the pixel of `max_error`
    std::vector<float> significance;  ///< for each pixel of the image, its error over what is allowed
    std::vector<float> errors;        ///< and that error itself: the image less the golden, in the worst channel
};

/// What --fail and --failrelative let two values differ by.
double allowed_error(double found, double wanted, const CompareOptions& options);

/// The test of OpenImageIO's idiff, on the pixels that both images have and that are finite in both.
/// Like idiff, it takes two PNG or JPEG files as they are stored, not made linear.
ThresholdVerdict compare_with_thresholds(const ImagePair& pair, const CompareOptions& options);

}  // namespace ibl
