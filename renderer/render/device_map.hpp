#pragma once

#include <string>

#include "device/device.hpp"
#include "image/image.hpp"
#include "render/variant.hpp"
#include "shared/environment.h"

namespace ibl {

/// An environment map on a device. Many scenes can share one.
class DeviceMap {
public:
    /// The texels must be finite and not negative.
    DeviceMap(Device& device, Image map, MapStorage storage);

    /// Builds the sampling table if it is not there yet. Only path tracing needs it.
    void prepare_sampling(Device& device, bool above_ground);

    /// Likewise its irradiance, which only a shadow catcher needs.
    void prepare_irradiance(Device& device);

    /// `environment` with this map's size and importance filled in.
    kernel::Environment describe(kernel::Environment environment) const;

    const Memory& texels() const { return texels_; }
    const Memory& slots() const { return slots_; }
    const Memory& irradiance() const { return irradiance_; }

private:
    Image map_;  ///< a CPU device reads this very memory
    Memory texels_;
    Memory slots_;
    Memory irradiance_;
    float importance_floor_ = 0;
    bool worth_sampling_ = false;
    bool above_ground_ = false;
};

}  // namespace ibl
