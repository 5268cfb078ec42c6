#pragma once

#include "device/device.hpp"
#include "image/image.hpp"

namespace ibl {

struct Exposure {
    float min = 0;  ///< luminance, over the finite pixels; 0 if there is none
    float max = 0;
    double auto_stops = 0;  ///< brings the image's typical luminance to middle grey; 0 if the image is black
};

Exposure measure_exposure(Device& device, const Image& image);

}  // namespace ibl
