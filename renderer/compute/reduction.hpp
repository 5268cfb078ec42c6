#pragma once

#include <cstddef>
#include <limits>
#include <span>

#include "device/device.hpp"

namespace ibl {

/// What is reduced, for element i, which begins at a[offset + i * stride].
struct Expression {
    enum class Kind {
        value,      ///< its first float
        luminance,  ///< of its first three
        a_plus_c,   ///< its first float plus c_factor * c[c_offset + i * c_stride]
    };
    Kind kind = Kind::value;
    std::size_t offset = 0;
    std::size_t stride = 1;
    std::size_t c_offset = 0;
    std::size_t c_stride = 1;
    float c_factor = 1;
};

/// Over the finite values. A tie goes to the first. With none, the minimum is +infinity and the maximum -infinity.
struct Reduction {
    float min = std::numeric_limits<float>::infinity();
    float max = -std::numeric_limits<float>::infinity();
    std::size_t min_index = 0;
    std::size_t max_index = 0;
    double sum = 0;
    std::size_t finite = 0;
    std::size_t non_finite = 0;
};

/// Reduces `count` elements that are on the device. Only `a_plus_c` reads `c`, which may be `a`.
Reduction reduce(Device& device, const Expression& expression, std::size_t count, const Memory& a, const Memory& c);

/// The same for elements on the host, in pieces if they are many.
Reduction reduce(Device& device, const Expression& expression, std::size_t count, std::span<const float> a,
                 std::span<const float> c = {});

}  // namespace ibl
