#pragma once

#include "bake/map_patches.hpp"
#include "ibl/observer.hpp"
#include "image/cubemap.hpp"
#include "render/device_map.hpp"

namespace ibl {

/// The kernels of baking. Each call reports its own progress, and throws Interrupted if the observer cancels.
class CubeFilters {
public:
    static Program program(int lanes);

    CubeFilters(Device& device, int lanes);

    /// The map, which lies in a buffer, averaged over each texel. `mean` is its mean radiance.
    Cubemap average(const DeviceMap& map, const Environment& environment, double mean, int size,
                    const Observer& observer) const;

    /// Its mean under GGX lobes. `on_device` holds the patches' list. An alpha of 1 gives the irradiance over pi.
    Cubemap prefilter(const MapPatches& patches, const Memory& on_device, double alpha, int size,
                      const Observer& observer) const;

    Image split_sum_table(const Observer& observer) const;

private:
    void run(const std::string& name, std::size_t items, const std::vector<KernelArgument>& arguments,
             const Observer& observer) const;

    Device& device_;
    int lanes_;
    Program program_;
    Memory sides_;
};

}  // namespace ibl
