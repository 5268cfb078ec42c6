#include "prepare/bright_part.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/parallel.hpp"
#include "prepare/map_slots.hpp"
#include "shared/caustics.h"

namespace ibl {
namespace {

/// The integrals of the luminance above `floor`, and of its square.
glm::dvec2 moments_above(float floor, const Image& map, int rows) {
    using std::numbers::pi;
    std::vector<glm::dvec2> of_rows(rows, glm::dvec2(0));
    parallel_for(of_rows.size(), 64, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) {
            glm::dvec2 sum(0);
            for (int x = 0; x < map.width; ++x) {
                const double excess = luminance(map.color(y * map.width + x)) - floor;
                if (excess > 0) sum += glm::dvec2(excess, excess * excess);
            }
            of_rows[y] = sum * std::sin(pi * (static_cast<double>(y) + 0.5) / map.height);
        }
    });
    return std::accumulate(of_rows.begin(), of_rows.end(), glm::dvec2(0)) *
           (2 * pi * pi / static_cast<double>(map.pixel_count()));
}

}  // namespace

BrightPart find_bright_part(const Image& map, int rows) {
    constexpr double times_the_mean = 8;
    const double all_light = moments_above(0, map, map.height).x;
    const auto floor = static_cast<float>(times_the_mean * all_light / (4 * std::numbers::pi));
    const glm::dvec2 bright = moments_above(floor, map, rows);
    return {floor, all_light, bright.x, bright.y};
}

std::vector<glm::vec4> slots_of(const BrightPart& part, const Image& map, int rows) {
    std::vector<glm::vec4> texels(kernel::BRIGHT_SLOTS);
    const MapImportance importance(map, rows, part.floor);
    std::ranges::transform(cut_into_slots(importance, importance.all_cells(), texels.size()), texels.begin(),
                           &MapSlot::texels);
    return texels;
}

}  // namespace ibl
