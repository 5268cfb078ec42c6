#pragma once

#include "device/device.hpp"
#include "image/image.hpp"

namespace ibl {

/// Applies and clears `image.to_rec709`, if it is set. A colour outside Rec. 709 gets a negative channel, and one
/// non-finite channel spreads to all three.
void convert_to_rec709(Device& device, Image& image);

}  // namespace ibl
