#pragma once

#include "device/device.hpp"
#include "ibl/reports.hpp"
#include "image/image.hpp"

namespace ibl {

Exposure measure_exposure(Device& device, const Image& image);

/// Its `auto_stops`, without a device.
double automatic_stops(const Image& image);

}  // namespace ibl
