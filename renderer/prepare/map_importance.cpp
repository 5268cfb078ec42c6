#include "prepare/map_importance.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/common.hpp>

#include "core/parallel.hpp"

namespace ibl {
namespace {

/// Bounds the grid's memory, however large the map.
constexpr glm::ivec2 most_cells{2048, 1024};

/// Of the map's mean luminance.
constexpr double floor_share = 0.6;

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

MapImportance::MapImportance(const Image& map, int rows) : MapImportance(map, rows, importance_floor(map)) {}

MapImportance::MapImportance(const Image& map, int rows, float floor) : map_(map), rows_(rows), floor_(floor) {
    texels_per_cell_ = (texels() + most_cells - 1) / most_cells;
    cells_ = (texels() + texels_per_cell_ - 1) / texels_per_cell_;
    sums_.assign(static_cast<std::size_t>(cells_.x + 1) * (cells_.y + 1), glm::dvec2(0));
    parallel_for(cells_.y, 32, [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row) sum_cells_of_row(static_cast<int>(row));
    });
    for (int y = 1; y <= cells_.y; ++y) {
        for (int x = 1; x <= cells_.x; ++x) sum_before(x, y) += sum_before(x, y - 1);
    }
}

float MapImportance::texel_excess(glm::ivec2 texel) const {
    return std::max(luminance(map_.color(static_cast<std::size_t>(texel.y) * map_.width + texel.x)) - floor_, 0.0F);
}

void MapImportance::sum_cells_of_row(int row) {
    const double texel_area = 1 / static_cast<double>(map_.pixel_count());
    for (int y = row * texels_per_cell_.y; y < std::min((row + 1) * texels_per_cell_.y, rows_); ++y) {
        const double sine = sine_at((y + 0.5) / map_.height);
        glm::dvec2 running(0);
        for (int cell = 0, x = 0; cell < cells_.x; ++cell) {
            for (const int end_x = std::min(x + texels_per_cell_.x, map_.width); x < end_x; ++x) {
                const double importance = texel_excess({x, y}) * sine;
                running += glm::dvec2(importance, importance * importance);
            }
            sum_before(cell + 1, row + 1) += running * texel_area;
        }
    }
}

glm::dvec2 MapImportance::corner_uv(glm::ivec2 corner) const {
    return glm::dvec2(glm::min(corner * texels_per_cell_, texels())) / glm::dvec2(texels());
}

glm::dvec2 MapImportance::moments(const CellRange& range) const {
    const auto [first, end] = range;
    const glm::dvec2 sum = (sum_before(end.x, end.y) - sum_before(first.x, end.y)) -
                           (sum_before(end.x, first.y) - sum_before(first.x, first.y));
    return {std::max(sum.x, 0.0), std::max(sum.y, 0.0)};
}

double MapImportance::at(glm::dvec2 uv) const {
    return texel_excess(glm::min(glm::ivec2(uv * glm::dvec2(texels())), texels() - 1));
}

}  // namespace ibl
