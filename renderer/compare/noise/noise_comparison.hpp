#pragma once

#include <optional>

#include "compare/compare.hpp"
#include "image/image.hpp"

namespace ibl {

struct NoiseVerdict {
    bool agree = true;
    std::optional<PixelRegion> region;      ///< on a failure: where the change is clearest
    std::optional<double> change;           ///< how large it is there, relative to the golden; negative is darker
    std::optional<double> smallest_change;  ///< on a pass: the least change in the light that would surely fail
    std::optional<double> smallest_gain;    ///< on a pass: the least gain of the whole image that would fail
    std::optional<double> excused;          ///< on a pass: the share of the light that was put down to fireflies
    double strength = 0;                    ///< of the strongest test; the alarm is at 1
};

/// Whether two images differ by more than their noise and rounding explain. They have one size and are finite.
/// docs/comparing-noise.md gives the method.
NoiseVerdict compare_with_noise(const Image& image, const Image& golden);

}  // namespace ibl
