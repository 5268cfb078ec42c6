#pragma once

#include "image/image.hpp"

namespace ibl {

/// The radiance of what lies behind a picture, where glass or its caustics show that.
constexpr const char* backdrop_attribute = "ibl:backdrop";

void record_backdrop(const Color& radiance, Image& image);

/// The first half of `cut_overshoot`, which leaves an alpha above 1 as it is.
void lift_undershoot(Image& image);

/// A shadow catcher's estimate is right on average but may overshoot, and a caustic is brighter than the open floor.
/// Once a picture is whole, this brings alpha between 0 and 1 and colour above 0. Where it can, it trades one for the
/// other, so that the picture stays the same over its backdrop.
void cut_overshoot(Image& image);

}  // namespace ibl
