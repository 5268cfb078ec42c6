#include "prepare/map_importance.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/parallel.hpp"

namespace ibl {
namespace {

/// Bounds the grid's memory, however large the map.
constexpr glm::ivec2 most_cells{2048, 1025};

/// Of the map's mean luminance.
constexpr double floor_share = 0.5;

double sine_at(double v) { return std::sin(std::numbers::pi * v); }

float importance_floor(const Image& map) {
    std::vector<double> row_sums(map.height);
    std::vector<float> row_minima(map.height);
    parallel_for(row_sums.size(), 64, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) {
            double sum = 0;
            float least = luminance(map.color(y * map.width));
            for (int x = 0; x < map.width; ++x) {
                const float level = luminance(map.color(y * map.width + x));
                sum += level;
                least = std::min(least, level);
            }
            row_sums[y] = sum;
            row_minima[y] = least;
        }
    });
    double sum = 0;
    double weight = 0;
    for (int y = 0; y < map.height; ++y) {
        const double sine = sine_at((y + 0.5) / map.height);
        sum += sine * row_sums[y];
        weight += sine * map.width;
    }
    // Light that comes from everywhere is never worth sampling, so a constant map has no importance at all.
    return std::max(static_cast<float>(floor_share * sum / weight), *std::ranges::min_element(row_minima));
}

}  // namespace

MapImportance::MapImportance(const Image& map) : map_(map), floor_(importance_floor(map)) {
    // Half a patch lies above the first row of centres, and half a one below the last.
    const glm::ivec2 patches(map.width, map.height + 1);
    patches_per_cell_ = (patches + most_cells - 1) / most_cells;
    cells_ = (patches + patches_per_cell_ - 1) / patches_per_cell_;
    sums_.assign(static_cast<std::size_t>(cells_.x + 1) * (cells_.y + 1), glm::dvec2(0));
    parallel_for(cells_.y, 32, [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row) sum_cells_of_row(static_cast<int>(row));
    });
    for (int y = 1; y <= cells_.y; ++y) {
        for (int x = 1; x <= cells_.x; ++x) sum_before(x, y) += sum_before(x, y - 1);
    }
}

float MapImportance::texel_excess(int x, int y) const {
    const auto row = static_cast<std::size_t>(std::clamp(y, 0, map_.height - 1));
    return std::max(luminance(map_.color(row * map_.width + (x < map_.width ? x : x - map_.width))) - floor_, 0.0F);
}

void MapImportance::sum_cells_of_row(int row) {
    const int end_y = std::min((row + 1) * patches_per_cell_.y, map_.height + 1);
    for (int y = row * patches_per_cell_.y; y < end_y; ++y) {
        const double top = std::max(y - 0.5, 0.0) / map_.height;
        const double bottom = std::min((y + 0.5) / map_.height, 1.0);
        const double sine = sine_at((top + bottom) / 2);
        const double area = (bottom - top) / map_.width;
        const auto edge = [&](int x) { return (double{texel_excess(x, y - 1)} + texel_excess(x, y)) / 2 * sine; };
        glm::dvec2 running(0);
        double left = edge(0);
        for (int cell = 0, x = 0; cell < cells_.x; ++cell) {
            for (const int end_x = std::min(x + patches_per_cell_.x, map_.width); x < end_x; ++x) {
                const double right = edge(x + 1);
                const double mean = (left + right) / 2;
                running += glm::dvec2(mean, mean * mean) * area;
                left = right;
            }
            sum_before(cell + 1, row + 1) += running;
        }
    }
}

glm::dvec2 MapImportance::corner_uv(glm::ivec2 corner) const {
    const glm::ivec2 patch = corner * patches_per_cell_;
    return {(std::min(patch.x, map_.width) + 0.5) / map_.width, std::clamp((patch.y - 0.5) / map_.height, 0.0, 1.0)};
}

glm::dvec2 MapImportance::moments(const CellRange& range) const {
    const auto [first, end] = range;
    const glm::dvec2 sum = (sum_before(end.x, end.y) - sum_before(first.x, end.y)) -
                           (sum_before(end.x, first.y) - sum_before(first.x, first.y));
    return {std::max(sum.x, 0.0), std::max(sum.y, 0.0)};
}

double MapImportance::at(glm::dvec2 uv) const {
    const double x = uv.x * map_.width - 0.5;
    const double y = uv.y * map_.height + 0.5;
    const int left = std::clamp(static_cast<int>(x), 0, map_.width - 1);
    const int below = static_cast<int>(y);
    const auto across = [&](int row) {
        return texel_excess(left, row) * (left + 1 - x) + texel_excess(left + 1, row) * (x - left);
    };
    return std::max(across(below - 1) * (below + 1 - y) + across(below) * (y - below), 0.0);
}

}  // namespace ibl
