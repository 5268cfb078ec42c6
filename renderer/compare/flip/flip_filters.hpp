#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numbers>

// The filters with which FLIP models the eye. Each is separable: it is applied along rows, and then down columns.

namespace ibl {

/// The weights of a filter from its centre outwards. Those on the other side are the same times `mirror`.
template <int radius, int mirror = 1>
struct FlipFilter {
    std::array<float, radius + 1> weights{};

    /// Takes `weight(distance)`, scaled so that the positive weights add up to 1, and the negative ones to −1.
    explicit FlipFilter(const std::function<double(int)>& weight) {
        double positive = 0;
        double negative = 0;
        for (int x = -radius; x <= radius; ++x) (weight(x) > 0 ? positive : negative) += std::abs(weight(x));
        for (int x = 0; x <= radius; ++x) {
            weights[x] = static_cast<float>(weight(x) / (weight(x) < 0 ? negative : positive));
        }
    }

    /// Filters `count` values in a row. A value's neighbours lie `step` apart: 1 along the row, more down columns.
    void apply(const float* __restrict from, std::ptrdiff_t step, int count, float* __restrict to) const {
        const float* weight = weights.data();
        for (int x = 0; x < count; ++x) {
            float sum = weight[0] * from[x];
            for (int k = 1; k <= radius; ++k) sum += weight[k] * (from[x + k * step] + mirror * from[x - k * step]);
            to[x] = sum;
        }
    }
};

struct FlipFilters {
    /// A monitor of 3840 pixels, seen from as far away as it is wide.
    static constexpr double pixels_per_degree = 3840 * std::numbers::pi / 180;
    /// Three deviations of the widest filter.
    static constexpr int reach = 10;

    /// The eye's sensitivity to contrast is a Gaussian over frequency, and so one over distance too.
    static std::function<double(int)> sensitivity(double scale) {
        return [scale](int x) { return std::exp(-std::pow(std::numbers::pi * x / pixels_per_degree, 2) / scale); };
    }

    /// The eye sees edges and points that are 0.082 degrees wide.
    static constexpr double feature_deviation = 0.082 / 2 * pixels_per_degree;
    static double gaussian(int x) { return std::exp(-std::pow(x / feature_deviation, 2) / 2); }

    // Beyond five pixels these two weigh less than a millionth.
    FlipFilter<5> achromatic{sensitivity(0.0047)};
    FlipFilter<5> red_green{sensitivity(0.0053)};

    // The blue-yellow filter is a sum of two Gaussians, which are separable only one by one.
    static constexpr double wide_scale = 0.04;
    static constexpr double narrow_scale = 0.025;
    FlipFilter<reach> blue_yellow_wide{sensitivity(wide_scale)};
    FlipFilter<reach> blue_yellow_narrow{sensitivity(narrow_scale)};
    float wide_share = share_of_wide(34.1, 13.5);

    FlipFilter<9> smooth{gaussian};
    FlipFilter<9, -1> slope{[](int x) { return x * gaussian(x); }};
    FlipFilter<9> curvature{[](int x) { return (std::pow(x / feature_deviation, 2) - 1) * gaussian(x); }};

private:
    float share_of_wide(double wide_height, double narrow_height) const {
        // Before it was scaled, each filter's centre was 1, so its weights added up to 1 / weights[0].
        const double wide = wide_height / std::sqrt(wide_scale) / std::pow(blue_yellow_wide.weights[0], 2);
        const double narrow = narrow_height / std::sqrt(narrow_scale) / std::pow(blue_yellow_narrow.weights[0], 2);
        return static_cast<float>(wide / (wide + narrow));
    }
};

}  // namespace ibl
