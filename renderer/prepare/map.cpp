#include "prepare/map.hpp"

#include <cmath>
#include <numbers>
#include <span>
#include <vector>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "prepare/overlaps.hpp"

namespace ibl {

Image constant_map(const Color& color) { return {.width = 1, .height = 1, .rgb = {color.r, color.g, color.b}}; }

void clear_invalid_texels(Image& map, const BadTexels& bad, const std::string& name, const WarningSink& warn) {
    if (const auto warning = bad.warning()) warn(fmt::format("{}: {}", name, *warning));
    if (bad.count() == 0) return;
    parallel_for(map.rgb.size(), 1 << 20, [&](std::size_t begin, std::size_t end) {
        for (float& value : std::span(map.rgb).subspan(begin, end - begin)) value = as_light(value);
    });
}

Image reduce_map(const Image& map, int width, int height) {
    Image reduced{.width = width, .height = height};
    reduced.rgb.resize(3 * reduced.pixel_count());
    parallel_for(height, 16, [&](std::size_t begin, std::size_t end) {
        std::vector<glm::dvec3> row;
        for (std::size_t y = begin; y < end; ++y) {
            row.assign(map.width, glm::dvec3(0));
            double band = 0;
            for_each_overlap(y, height, map.height, [&](std::size_t fine_y, double top, double bottom) {
                const double solid_angle = std::cos(std::numbers::pi * top) - std::cos(std::numbers::pi * bottom);
                for (int x = 0; x < map.width; ++x)
                    row[x] += glm::dvec3(map.color(fine_y * map.width + x)) * solid_angle;
                band += solid_angle;
            });
            for (int x = 0; x < width; ++x) {
                glm::dvec3 sum(0);
                for_each_overlap(x, width, map.width, [&](std::size_t fine_x, double left, double right) {
                    sum += row[fine_x] * (right - left);
                });
                for (int c = 0; c < 3; ++c)
                    reduced.rgb[3 * (y * width + x) + c] = static_cast<float>(sum[c] * width / band);
            }
        }
    });
    return reduced;
}

}  // namespace ibl
