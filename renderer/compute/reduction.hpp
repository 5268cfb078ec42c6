#pragma once

#include <cstddef>
#include <span>

#include "device/device.hpp"
#include "ibl/compute.hpp"

namespace ibl {

/// What `reduce` builds.
Program reduction_program(Device& device);

/// Reduces `count` elements that are on the device. Only `a_plus_c` reads `c`, which may be `a`.
Reduction reduce(Device& device, const Expression& expression, std::size_t count, const Memory& a, const Memory& c);

/// The same for elements on the host, in pieces if they are many.
Reduction reduce(Device& device, const Expression& expression, std::size_t count, std::span<const float> a,
                 std::span<const float> c = {});

}  // namespace ibl
