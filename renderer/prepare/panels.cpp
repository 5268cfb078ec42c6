#include "prepare/panels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include <glm/gtc/matrix_transform.hpp>

#include "core/parallel.hpp"
#include "scene/camera_matrices.hpp"

namespace ibl {
namespace {

using std::numbers::pi;

kernel::Panel place_panel(const Panel& panel, const Image& map) {
    const glm::dmat3 axes =
        glm::rotate(glm::dmat4(axes_of_orbit(panel.direction)), glm::radians(-std::fmod(panel.roll, 360)), {0, 0, 1});
    const glm::dvec2 half = glm::tan(glm::radians(panel.size) / 2.0);
    const bool is_disc = panel.shape == PanelShape::disc;
    // Wide enough for the tiniest panel to reach the centre of a texel.
    const double blur = 1.5 * std::max(2 * pi / map.width, pi / map.height);
    const double reach = std::atan(is_disc ? half.x : glm::length(half)) + 2 * blur;
    return {.axis = {axes[2], std::max(std::cos(reach), 0.0)},
            .right = {axes[0], half.x},
            .up = {axes[1], is_disc ? 0 : half.y},
            .radiance = {panel.radiance, panel.softness},
            .blur = static_cast<float>(blur)};
}

/// The integral of its profile over the sphere.
double solid_angle_of(kernel::Panel panel) {
    constexpr int steps = 256;
    const glm::dvec2 angles(std::atan(panel.right.w), std::atan(panel.up.w));
    const auto level = [&](double angle, float half_size) {
        return double{kernel::within_rim(static_cast<float>(std::tan(angle)), half_size, panel.radiance.w, 0)};
    };
    double sum = 0;
    for (int i = 0; i < steps; ++i) {
        const double across = angles.x * (i + 0.5) / steps;
        // Round a disc's ring, or else along a rectangle's column, which is an arc of a great circle.
        double length = panel.up.w == 0 ? 2 * pi * std::sin(across) : 0;
        const double end = std::atan(panel.up.w * std::cos(across));
        for (int j = 0; j < steps && panel.up.w > 0; ++j) {
            const double along = end * (j + 0.5) / steps;
            length +=
                4 * std::cos(along) * level(std::atan(std::tan(along) / std::cos(across)), panel.up.w) * end / steps;
        }
        sum += level(across, panel.right.w) * length;
    }
    return sum * angles.x / steps;
}

/// Calls `visit(row, texel, share)` for the texels that a panel reaches. Each row is one thread's.
template <class Visitor>
void for_each_lit_texel(const kernel::Panel& panel, double u_shift, const Image& map, const Visitor& visit) {
    std::vector<glm::vec2> around(map.width);
    for (int x = 0; x < map.width; ++x) {
        const double angle = 2 * pi * ((x + 0.5) / map.width - 0.5 - u_shift);
        around[x] = {std::cos(angle), std::sin(angle)};
    }
    parallel_for(map.height, 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) {
            const double polar = pi * (static_cast<double>(y) + 0.5) / map.height;
            if (std::abs(polar - std::acos(panel.axis.y)) > std::acos(panel.axis.w)) continue;
            const glm::vec2 ring(std::sin(polar), std::cos(polar));
            for (int x = 0; x < map.width; ++x) {
                const glm::vec3 way(ring.x * around[x].x, ring.y, ring.x * around[x].y);
                if (glm::dot(way, glm::vec3(panel.axis)) > panel.axis.w)
                    visit(y, y * map.width + x, kernel::panel_profile(panel, way.x, way.y, way.z, panel.blur));
            }
        }
    });
}

void paint(kernel::Panel& panel, double u_shift, Image& map) {
    std::vector<double> rows(map.height, 0);
    for_each_lit_texel(panel, u_shift, map,
                       [&](std::size_t row, std::size_t /*texel*/, float share) { rows[row] += share; });
    for (int y = 0; y < map.height; ++y)
        rows[y] *= 2 * pi / map.width * (std::cos(pi * y / map.height) - std::cos(pi * (y + 1) / map.height));
    panel.gain = static_cast<float>(solid_angle_of(panel) / std::accumulate(rows.begin(), rows.end(), 1e-30));
    for_each_lit_texel(panel, u_shift, map, [&](std::size_t /*row*/, std::size_t texel, float share) {
        for (int c = 0; c < 3; ++c) map.rgb[3 * texel + c] += panel.radiance[c] * (share * panel.gain);
    });
}

}  // namespace

int width_for_panels(std::span<const Panel> panels) {
    constexpr double texels_across = 6;
    double width = 1024;
    for (const Panel& panel : panels)
        width = std::max(width, texels_across * 360 / std::min(panel.size.x, panel.size.y));
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::min(width, 4096.0))));
}

void add_panels(std::span<const Panel> panels, Hasher& hasher) {
    hasher.add("panels");
    for (const Panel& panel : panels) {
        [[maybe_unused]] const auto& [direction, size, radiance, softness, shape, roll, name] = panel;
        hasher.add_each(direction, size, radiance, softness, shape, roll);
    }
}

std::vector<kernel::Panel> paint_panels(std::span<const Panel> panels, double u_shift, Image& map) {
    std::vector<kernel::Panel> painted;
    for (const Panel& panel : panels) paint(painted.emplace_back(place_panel(panel, map)), u_shift, map);
    return painted;
}

}  // namespace ibl
