#include "prepare/pixel_filter.hpp"

#include <cmath>
#include <numbers>

#include "shared/camera.h"

namespace ibl {
namespace {

constexpr double blackman_harris_width = 3;

/// At `x` from 0 to 1 across the window.
double blackman_harris(double x) {
    const double angle = 2 * std::numbers::pi * x;
    return 0.35875 - 0.48829 * std::cos(angle) + 0.14128 * std::cos(2 * angle) - 0.01168 * std::cos(3 * angle);
}

}  // namespace

std::vector<float> inverse_filter_distribution(PixelFilter filter) {
    constexpr std::size_t steps = 2048;
    const bool box = filter == PixelFilter::box;
    std::vector<double> weight_below(steps + 1);
    for (std::size_t i = 0; i < steps; ++i) {
        weight_below[i + 1] = weight_below[i] + (box ? 1 : blackman_harris((static_cast<double>(i) + 0.5) / steps));
    }

    // Two entries of padding, because the kernel reads four at a time.
    std::vector<float> offsets(kernel::FILTER_SEGMENTS + 3);
    std::size_t step = 0;
    for (int i = 0; i <= kernel::FILTER_SEGMENTS; ++i) {
        const double wanted = weight_below.back() * i / int{kernel::FILTER_SEGMENTS};
        while (step + 1 < steps && weight_below[step + 1] < wanted) ++step;
        const double within = (wanted - weight_below[step]) / (weight_below[step + 1] - weight_below[step]);
        const double across = (static_cast<double>(step) + within) / steps;
        offsets[i] = static_cast<float>((across - 0.5) * (box ? 1 : blackman_harris_width));
    }
    return offsets;
}

}  // namespace ibl
