#pragma once

#include <span>

#include "device/device.hpp"
#include "ibl/compute.hpp"

namespace ibl {

/// What `multiply` builds for matrices of about this shape.
Program matmul_program(Device& device, MatmulShape shape);

/// Queues the product of matrices that are on the device.
void multiply(Device& device, const Memory& a, const Memory& b, const Memory& c, MatmulShape shape);

/// The same for matrices on the host, in pieces if they are large. When k equals n, `c` may be `a`.
void multiply(Device& device, std::span<const float> a, std::span<const float> b, std::span<float> c,
              MatmulShape shape);

}  // namespace ibl
