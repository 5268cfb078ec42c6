#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include <glm/vec4.hpp>

#include "kernel/chi_squared.hpp"

namespace ibl::test {

constexpr int direction_bins_per_side = 24;

/// The midpoints of a fine grid over the sphere, each with its solid angle for w.
inline const std::vector<glm::vec4>& sphere_grid() {
    static const std::vector<glm::vec4> grid = [] {
        using std::numbers::pi;
        constexpr int nodes = 16 * direction_bins_per_side;
        std::vector<glm::vec4> directions;
        for (int row = 0; row < nodes; ++row) {
            for (int column = 0; column < nodes; ++column) {
                const double down = pi * (row + 0.5) / nodes;
                const double around = 2 * pi * (column + 0.5) / nodes;
                directions.emplace_back(std::sin(down) * std::cos(around), std::sin(down) * std::sin(around),
                                        std::cos(down), std::sin(down) * 2 * pi * pi / (nodes * nodes));
            }
        }
        return directions;
    }();
    return grid;
}

/// Between `samples`, which are directions with their pdf, and the densities in w of `on_grid`.
inline double direction_misfit(const std::vector<glm::vec4>& samples, const std::vector<glm::vec4>& on_grid) {
    const auto bin_of = [](const glm::dvec4& direction) {
        const auto step = [](double share) {
            return std::min(static_cast<int>(share * direction_bins_per_side), direction_bins_per_side - 1);
        };
        return step(std::acos(std::clamp(direction.z, -1.0, 1.0)) / std::numbers::pi) * direction_bins_per_side +
               step(std::atan2(direction.y, direction.x) / (2 * std::numbers::pi) + 0.5);
    };
    std::vector<double> observed(std::size_t{direction_bins_per_side} * direction_bins_per_side);
    std::vector<double> expected = observed;
    for (const glm::vec4& sample : samples) {
        if (sample.w > 0) ++observed[bin_of(sample)];
    }
    for (std::size_t i = 0; i < on_grid.size(); ++i)
        expected[bin_of(sphere_grid()[i])] += static_cast<double>(samples.size()) * sphere_grid()[i].w * on_grid[i].w;
    return misfit(observed, expected);
}

}  // namespace ibl::test
