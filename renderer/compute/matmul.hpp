#pragma once

#include <cstddef>
#include <span>

#include "device/device.hpp"

namespace ibl {

/// C (m x n) = A (m x k) times B (k x n), all floats, row by row. Any of the three may be 0.
struct MatmulShape {
    std::size_t m = 0;
    std::size_t k = 0;
    std::size_t n = 0;
};

/// Queues the product of matrices that are on the device.
void multiply(Device& device, const Memory& a, const Memory& b, const Memory& c, MatmulShape shape);

/// The same for matrices on the host, in pieces if they are large. When k equals n, `c` may be `a`.
void multiply(Device& device, std::span<const float> a, std::span<const float> b, std::span<float> c,
              MatmulShape shape);

}  // namespace ibl
