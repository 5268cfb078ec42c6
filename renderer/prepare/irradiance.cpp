#include "prepare/irradiance.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <glm/geometric.hpp>

#include "core/parallel.hpp"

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
Color color_at(const Image& map, double u, double v) {
    const double x = u * map.width + 0.5;
    const double y = v * map.height + 0.5;
    const auto column = static_cast<int>(x);
    const auto row = static_cast<int>(y);
    const auto along = [&](int r) {
        const std::size_t start = static_cast<std::size_t>(std::clamp(r, 0, map.height - 1)) * map.width;
        return glm::mix(map.color(start + (column == 0 ? map.width : column) - 1),
                        map.color(start + (column == map.width ? 0 : column)), static_cast<float>(x - column));
    };
    return glm::mix(along(row - 1), along(row), static_cast<float>(y - row));
}

/// A part of the map. A surface gets the dot product of `flow` and its normal, exactly, from one that is wholly above
/// its horizon.
struct MapBlock {
    glm::dvec3 flow{0};   ///< the integral of luminance times direction
    glm::dvec3 light{0};  ///< of the radiance

    glm::vec4 direction() const { return {flow / std::max(double{luminance(Color(light))}, 1e-300), 0}; }
};

std::vector<MapBlock> blocks_of_map(const Image& map) {
    // A whole number of steps for each texel, so that every texel gets its exact weight.
    const int columns = map.width * ((1024 + map.width - 1) / map.width);
    const int rows = map.height * ((1024 + map.height - 1) / map.height);
    std::vector<glm::dvec2> around(columns);
    for (int x = 0; x < columns; ++x) around[x] = on_circle((x + 0.5) / columns - 0.5);
    std::vector<MapBlock> blocks(std::size_t{block_columns} * block_rows);
    parallel_for(block_rows, 1, [&](std::size_t row, std::size_t /*end*/) {
        for (std::size_t y = row * rows / block_rows; y < (row + 1) * rows / block_rows; ++y) {
            const double v = (static_cast<double>(y) + 0.5) / rows;
            const glm::dvec2 polar = on_circle(v / 2);
            const double solid_angle = 2 * std::numbers::pi * std::numbers::pi * polar.y / columns / rows;
            for (int x = 0; x < columns; ++x) {
                const Color radiance = color_at(map, (x + 0.5) / columns, v);
                MapBlock& block = blocks[row * block_columns + x * block_columns / columns];
                block.flow += direction_of(around[x], polar) * (luminance(radiance) * solid_angle);
                block.light += glm::dvec3(radiance) * solid_angle;
            }
        }
    });
    return blocks;
}

/// With an array for each axis and channel, so that the compiler does several normals at once.
void tabulate_row(std::span<const std::pair<glm::vec4, glm::vec4>> sources, std::size_t y, glm::vec4* row) {
    constexpr int columns = kernel::IRRADIANCE_COLUMNS - 1;
    const glm::dvec2 polar = on_circle(static_cast<double>(y) / (kernel::IRRADIANCE_ROWS - 1) / 2);
    std::array<std::array<float, columns>, 3> normals{};
    std::array<std::array<float, columns>, 3> sums{};
    for (int x = 0; x < columns; ++x) {
        const glm::vec3 normal = direction_of(on_circle(static_cast<double>(x) / columns - 0.5), polar);
        for (int axis = 0; axis < 3; ++axis) normals[axis][x] = normal[axis];
    }
    for (const auto& [way, light] : sources) {
        for (int x = 0; x < columns; ++x) {
            const float along = way.x * normals[0][x] + way.y * normals[1][x] + way.z * normals[2][x];
            const float cosine = (along + std::abs(along)) / 2;
            sums[0][x] += cosine * light.r;
            sums[1][x] += cosine * light.g;
            sums[2][x] += cosine * light.b;
        }
    }
    for (int x = 0; x <= columns; ++x) row[x] = {sums[0][x % columns], sums[1][x % columns], sums[2][x % columns], 0};
}

}  // namespace

std::unique_ptr<kernel::Irradiance> tabulate_irradiance(const Image& map) {
    std::vector<MapBlock> blocks = blocks_of_map(map);
    std::ranges::stable_sort(blocks, std::greater(),
                             [](const MapBlock& block) { return luminance(Color(block.light)); });
    auto table = std::make_unique<kernel::Irradiance>();
    for (int i = 0; i < kernel::IRRADIANCE_SOURCES; ++i) {
        table->directions[i] = blocks[i].direction();
        table->lights[i] = {blocks[i].light, 0};
    }
    // The faintest first, lest rounding drop them.
    std::vector<std::pair<glm::vec4, glm::vec4>> rest;
    for (std::size_t i = blocks.size() - 1; i >= kernel::IRRADIANCE_SOURCES; --i)
        rest.emplace_back(blocks[i].direction(), glm::vec4(blocks[i].light, 0));
    parallel_for(kernel::IRRADIANCE_ROWS, 1, [&](std::size_t y, std::size_t /*end*/) {
        tabulate_row(rest, y, &table->rest[y * kernel::IRRADIANCE_COLUMNS]);
    });
    return table;
}

}  // namespace ibl
