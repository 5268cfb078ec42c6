#pragma once

#include "device/device_info.hpp"

namespace ibl {

/// How many samples a launch may have, should they all meet the scene's dearest geometry. Timing earlier launches
/// cannot tell: the sky above it may be a hundred thousand times cheaper.
struct LaunchLimits {
    double samples = 0;
    double samples_of_pixel = 0;  ///< which are traced one after another
};

LaunchLimits launch_limits(const DeviceInfo& device, double steps_of_dearest_ray, int max_bounces);

}  // namespace ibl
