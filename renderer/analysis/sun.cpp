#include "analysis/sun.hpp"

#include <algorithm>
#include <numbers>

#include <glm/geometric.hpp>

namespace ibl {
namespace {

using std::numbers::pi;

constexpr double degree = pi / 180;
constexpr double search_radius = 12 * degree;
constexpr int fewest_rows = 16;

/// A sun lies in a cone that holds most of the light of one twice as wide; an even sky would give a quarter.
struct SunSize {
    double radius;
    double least_concentration;
    double least_share;
};
/// A real sun with its glare, and a large painted one, which must stand out more to be told from a lamp.
constexpr std::array sun_sizes{SunSize{2.5 * degree, 0.6, 0.02}, SunSize{6 * degree, 0.85, 0.4}};

glm::dvec3 direction_of(const Image& map, glm::ivec2 texel) {
    const double polar = pi * (texel.y + 0.5) / map.height;
    const double azimuth = 2 * pi * ((texel.x + 0.5) / map.width - 0.5);
    return {std::sin(polar) * std::cos(azimuth), std::cos(polar), std::sin(polar) * std::sin(azimuth)};
}

/// Calls `visit(texel, solid_angle)` for the texels whose centres lie within `radius` of `axis`.
template <class Visit>
void visit_cone(const Image& map, const glm::dvec3& axis, double radius, const Visit& visit) {
    const double row_angle = pi / map.height;
    const double middle = Sun{axis}.uv().x * map.width - 0.5;
    for (int y = 0; y < map.height; ++y) {
        const double polar = row_angle * (y + 0.5);
        // The spherical law of cosines gives how far the cone reaches along this row.
        const double cosine = (std::cos(radius) - std::cos(polar) * axis.y) /
                              std::max(std::sin(polar) * std::hypot(axis.x, axis.z), 1e-12);
        if (cosine > 1) continue;
        const double reach = std::acos(std::max(cosine, -1.0)) / (2 * pi) * map.width;
        const int first = static_cast<int>(std::ceil(middle - reach));
        const int last = std::min(static_cast<int>(std::floor(middle + reach)), first + map.width - 1);
        const double solid_angle = 4 * pi / map.width * std::sin(polar) * std::sin(row_angle / 2);
        for (int x = first; x <= last; ++x) visit(glm::ivec2((x + map.width) % map.width, y), solid_angle);
    }
}

double light_in_cone(const Image& map, const glm::dvec3& axis, double radius) {
    double light = 0;
    visit_cone(map, axis, radius,
               [&](glm::ivec2 texel, double solid_angle) { light += light_at(map, texel.x, texel.y) * solid_angle; });
    return light;
}

/// The texels near the brightest one that have at least a quarter of its luminance.
struct Core {
    glm::dvec3 direction{0};
    double solid_angle = 0;
    float ceiling = 0;  ///< the largest channel of the brightest
    std::size_t texels_at_ceiling = 0;
};

Core find_core(const Image& map, const Reduction& range) {
    const auto largest_channel = [&](glm::ivec2 texel) {
        const Color color = map.color(static_cast<std::size_t>(texel.y) * map.width + texel.x);
        return std::max({color.r, color.g, color.b});
    };
    const glm::ivec2 peak = place_of(range.max_index, map);
    Core core{.ceiling = largest_channel(peak)};
    visit_cone(map, direction_of(map, peak), search_radius, [&](glm::ivec2 texel, double solid_angle) {
        const float light = light_at(map, texel.x, texel.y);
        if (light < range.max / 4) return;
        core.direction += direction_of(map, texel) * (light * solid_angle);
        core.solid_angle += solid_angle;
        if (largest_channel(texel) == core.ceiling) ++core.texels_at_ceiling;
    });
    core.direction = glm::normalize(core.direction);
    return core;
}

std::optional<Sun> find_sun(const Image& map, const glm::dvec3& direction, double all_light) {
    for (const SunSize& size : sun_sizes) {
        const double radius = std::max(size.radius, 1.25 * pi / map.height);
        const double light = light_in_cone(map, direction, radius);
        if (light < size.least_share * all_light) continue;
        if (light < size.least_concentration * light_in_cone(map, direction, 2 * radius)) continue;
        return Sun{direction, std::min(light / all_light, 1.0)};
    }
    return std::nullopt;
}

bool is_clipped(const Core& core, const std::optional<Sun>& sun) {
    constexpr float largest_half = 65504;
    if (core.ceiling == largest_half) return true;
    // A softbox is flat too, but large; and a flat disc that still gives half of the light was painted so.
    const bool small = core.solid_angle < 0.5 * pi * search_radius * search_radius;
    const bool painted = sun && sun->share > 0.5;
    return core.texels_at_ceiling >= 3 && small && !painted;
}

}  // namespace

glm::dvec2 Sun::uv() const {
    return {0.5 + std::atan2(direction.z, direction.x) / (2 * pi), std::acos(std::clamp(direction.y, -1.0, 1.0)) / pi};
}

Highlight examine_highlight(const Image& map, const Statistics& statistics) {
    const double ambient = statistics.ambient();
    if (map.height < fewest_rows || ambient <= 0 || statistics.luminance.max < 4 * ambient) return {};
    const Core core = find_core(map, statistics.luminance);
    const std::optional<Sun> sun = find_sun(map, core.direction, 4 * pi * ambient);
    return {sun, is_clipped(core, sun)};
}

}  // namespace ibl
