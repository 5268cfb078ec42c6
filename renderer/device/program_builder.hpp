#pragma once

#include "device/binary_cache.hpp"
#include "device/device.hpp"
#include "device/opencl.hpp"

namespace ibl::opencl {

bool is_cached(const Program& program, const DeviceInfo& info, const BinaryCache& cache);

/// From the cache if it has a binary that the driver accepts, else from source. A failed build's error holds the log.
cl::Program build(const Program& program, const cl::Context& context, const cl::Device& device, const DeviceInfo& info,
                  const BinaryCache& cache);

}  // namespace ibl::opencl
