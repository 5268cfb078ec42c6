#pragma once

#include <cstddef>
#include <limits>

// What Renderer::multiply and Renderer::reduce take and give.
namespace ibl {

/// C (m x n) = A (m x k) times B (k x n), all floats, row by row. Any of the three may be 0.
struct MatmulShape {
    std::size_t m = 0;
    std::size_t k = 0;
    std::size_t n = 0;
};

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

}  // namespace ibl
