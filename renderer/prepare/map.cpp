#include "prepare/map.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <vector>

#include <fmt/format.h>
#include <glm/common.hpp>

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

Image enlarge_map(const Image& map, int least_width, double u_shift, float gain) {
    // By whole factors, since only then does blending keep the light of a single texel.
    const glm::ivec2 size(map.width, map.height);
    const glm::ivec2 factor = (glm::ivec2(least_width, least_width / 2) + size - 1) / size;
    Image larger{.width = size.x * factor.x, .height = size.y * factor.y};
    larger.rgb.resize(3 * larger.pixel_count());
    parallel_for(larger.height, 16, [&](std::size_t begin, std::size_t end) {
        std::vector<Color> row(size.x + 1);
        for (std::size_t y = begin; y < end; ++y) {
            const double down = std::clamp((static_cast<double>(y) + 0.5) / factor.y - 0.5, 0.0, size.y - 1.0);
            const auto upper = static_cast<std::size_t>(down);
            const std::size_t lower = std::min<std::size_t>(upper + 1, size.y - 1);
            for (int x = 0; x < size.x; ++x)
                row[x] = gain * glm::mix(map.color(upper * size.x + x), map.color(lower * size.x + x),
                                         static_cast<float>(glm::fract(down)));
            row.back() = row.front();
            for (int x = 0; x < larger.width; ++x) {
                const double across = (x + 0.5) / factor.x - 0.5 + (1 + u_shift) * size.x;
                const auto whole = static_cast<int>(across);
                const int left = whole % size.x;
                const Color color = glm::mix(row[left], row[left + 1], static_cast<float>(across - whole));
                for (int c = 0; c < 3; ++c) larger.rgb[3 * (y * larger.width + x) + c] = color[c];
            }
        }
    });
    return larger;
}

Color mean_of_map(const Image& map) { return reduce_map(map, 1, 1).color(0); }

}  // namespace ibl
