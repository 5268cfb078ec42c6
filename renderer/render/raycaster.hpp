#pragma once

#include "ibl/observer.hpp"
#include "render/device_scene.hpp"

namespace ibl {

class Raycaster {
public:
    /// Builds the kernel.
    explicit Raycaster(const DeviceScene& scene);

    /// False if it was interrupted, which leaves the remaining rows transparent.
    bool render(Image& image, const Observer& observer) const;

private:
    void cast(unsigned first_row, unsigned end_row, const Memory& rgb, const Memory& alpha) const;

    const DeviceScene& scene_;
    Kernel kernel_;
};

}  // namespace ibl
