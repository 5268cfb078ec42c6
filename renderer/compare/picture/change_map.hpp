#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compare/image_pair.hpp"

namespace ibl {

enum class Finding : std::uint8_t {
    measured,    ///< a change of any size, or none
    tolerated,   ///< a change within the thresholds
    failed,      ///< one beyond them, which must show however small it is
    in_layer,    ///< a layer that fails has changed here
    left_out,    ///< by the mask or a data window
    non_finite,  ///< in either image
    outside,     ///< of the smaller image
};

enum class Quantity {
    error,  ///< the image less the golden
    share,  ///< the same over the golden
    flip,   ///< from 0 to 1
};

/// What the picture of a difference shows, before it has colours.
struct ChangeMap {
    int width = 0;
    int height = 0;
    std::vector<float> changes;
    std::vector<Finding> findings;
    std::vector<float> backdrop;        ///< the golden's luminance
    std::optional<PixelRegion> region;  ///< that was reported
    std::string failed_layers;          ///< their names
    std::string caption;                ///< names the quantity, or says why there is none
    Quantity quantity = Quantity::error;

    std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * width + x; }
};

/// `comparison` is that of the two under `options`.
ChangeMap map_change(const Image& image, const Image& golden, const CompareOptions& options,
                     const Comparison& comparison);

}  // namespace ibl
