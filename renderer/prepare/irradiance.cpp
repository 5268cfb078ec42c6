#include "prepare/irradiance.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/geometric.hpp>

#include "core/parallel.hpp"
#include "shared/environment.h"

namespace ibl {
namespace {

constexpr int block_columns = 128;
constexpr int block_rows = 64;

glm::dvec2 on_circle(double turns) {
    return {std::cos(2 * std::numbers::pi * turns), std::sin(2 * std::numbers::pi * turns)};
}

glm::dvec3 direction_of(glm::dvec2 around, glm::dvec2 polar) {
    return {polar.y * around.x, polar.x, polar.y * around.y};
}

/// Bilinear, as the kernels read the map.
double luminance_at(const Image& map, double u, double v) {
    const double x = u * map.width + 0.5;
    const double y = v * map.height + 0.5;
    const auto column = static_cast<int>(x);
    const auto row = static_cast<int>(y);
    const auto along = [&](int r) {
        const std::size_t start = static_cast<std::size_t>(std::clamp(r, 0, map.height - 1)) * map.width;
        const double left = luminance(map.color(start + (column == 0 ? map.width : column) - 1));
        return left + (luminance(map.color(start + (column == map.width ? 0 : column))) - left) * (x - column);
    };
    const double upper = along(row - 1);
    return upper + (along(row) - upper) * (y - row);
}

/// The integral of luminance times direction over each block. A surface gets its dot product with the normal, exactly,
/// from a block that is wholly above its horizon.
std::vector<glm::dvec3> block_flows(const Image& map) {
    // A whole number of steps for each texel, so that every texel gets its exact weight.
    const int columns = map.width * ((1024 + map.width - 1) / map.width);
    const int rows = map.height * ((1024 + map.height - 1) / map.height);
    std::vector<glm::dvec2> around(columns);
    for (int x = 0; x < columns; ++x) around[x] = on_circle((x + 0.5) / columns);
    std::vector<glm::dvec3> flows(std::size_t{block_columns} * block_rows, glm::dvec3(0));
    parallel_for(block_rows, 1, [&](std::size_t block, std::size_t /*end*/) {
        for (std::size_t y = block * rows / block_rows; y < (block + 1) * rows / block_rows; ++y) {
            const double v = (static_cast<double>(y) + 0.5) / rows;
            const glm::dvec2 polar = on_circle(v / 2);
            const double solid_angle = 2 * std::numbers::pi * std::numbers::pi * polar.y / columns / rows;
            for (int x = 0; x < columns; ++x) {
                flows[block * block_columns + x * block_columns / columns] +=
                    direction_of(around[x], polar) * (luminance_at(map, (x + 0.5) / columns, v) * solid_angle);
            }
        }
    });
    return flows;
}

}  // namespace

std::vector<float> tabulate_irradiance(const Image& map) {
    const std::vector<glm::dvec3> flows = block_flows(map);
    constexpr int columns = kernel::IRRADIANCE_COLUMNS;
    constexpr int rows = kernel::IRRADIANCE_ROWS;
    std::vector<float> table(columns * rows + 2);  // the kernel reads four at a time
    parallel_for(rows, 1, [&](std::size_t y, std::size_t /*end*/) {
        for (int x = 0; x < columns; ++x) {
            const glm::dvec3 normal =
                direction_of(on_circle(x / (columns - 1.0)), on_circle(static_cast<double>(y) / (rows - 1) / 2));
            double sum = 0;
            for (const glm::dvec3& flow : flows) sum += std::max(glm::dot(flow, normal), 0.0);
            table[y * columns + x] = static_cast<float>(sum);
        }
    });
    return table;
}

}  // namespace ibl
