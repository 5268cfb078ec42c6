#include "inspect/sun.hpp"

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
    glm::dvec3 light{0};
    double solid_angle = 0;
};

template <class Visit>
void visit_near_peak(const Image& map, const MapSurvey& survey, const Visit& visit) {
    visit_cone(map, direction_of(map, place_of(survey.peak_index, map)), search_radius, visit);
}

Color color_at(const Image& map, glm::ivec2 texel) {
    return as_light(map.color(static_cast<std::size_t>(texel.y) * map.width + texel.x));
}

float largest_channel(const Color& color) { return std::max({color.r, color.g, color.b}); }

Core find_core(const Image& map, const MapSurvey& survey) {
    Core core;
    visit_near_peak(map, survey, [&](glm::ivec2 texel, double solid_angle) {
        const float light = light_at(map, texel.x, texel.y);
        if (light < survey.peak / 4) return;
        core.direction += direction_of(map, texel) * (light * solid_angle);
        core.light += glm::dvec3(color_at(map, texel)) * solid_angle;
        core.solid_angle += solid_angle;
    });
    core.direction = glm::normalize(core.direction);
    return core;
}

std::optional<Sun> find_sun(const Image& map, const Core& core, double all_light) {
    const glm::dvec3& direction = core.direction;
    for (const SunSize& size : sun_sizes) {
        const double radius = std::max(size.radius, 1.25 * pi / map.height);
        const double light = light_in_cone(map, direction, radius);
        if (light < size.least_share * all_light) continue;
        if (light < size.least_concentration * light_in_cone(map, direction, 2 * radius)) continue;
        return Sun{direction, std::min(light / all_light, 1.0),
                   core.light / static_cast<double>(luminance(core.light))};
    }
    return std::nullopt;
}

/// Lossy compression ripples a flat top by about this much.
constexpr float ripple = 0.07F;
/// A softbox is flat too, but larger.
constexpr double largest_clipped_spot = 0.5 * pi * search_radius * search_radius;

/// Judges by each texel's largest channel, which is the first to be cut off.
bool has_flat_top(const Image& map, const MapSurvey& survey, float ceiling) {
    double at_ceiling = 0;
    double near_ceiling = 0;
    double over_half = 0;
    visit_near_peak(map, survey, [&](glm::ivec2 texel, double /*solid_angle*/) {
        if (texel.y == 0 || texel.y == map.height - 1) return;  // all of such a row may show one point
        const float value = largest_channel(color_at(map, texel));
        if (value == ceiling) ++at_ceiling;
        if (value >= (1 - ripple) * ceiling) ++near_ceiling;
        if (value >= ceiling / 2) ++over_half;
    });
    // A round peak may lie evenly on four texels, so a top as small as that must be exact and have steep sides.
    if (near_ceiling < 5) return at_ceiling >= 3 && near_ceiling > 0.5 * over_half;
    // A round peak has a tenth to a fifth of each of these in the next.
    return near_ceiling > 0.3 * over_half || (at_ceiling >= 5 && at_ceiling > 0.25 * near_ceiling);
}

bool is_clipped(const Image& map, const MapSurvey& survey, const Core& core, const std::optional<Sun>& sun) {
    constexpr float largest_half = 65504;
    const float ceiling = largest_channel(color_at(map, place_of(survey.peak_index, map)));
    if (std::abs(ceiling / largest_half - 1) < 0.01F) return true;
    const bool painted = sun && sun->share > 0.5;  // a flat disc that still gives half of the light was made so
    return !painted && core.solid_angle < largest_clipped_spot && has_flat_top(map, survey, ceiling);
}

/// PNG and JPEG end at white, which may be little above the sky.
bool has_white_spot(const Image& map, const MapSurvey& survey) {
    int texels = 0;
    double white = 0;
    visit_near_peak(map, survey, [&](glm::ivec2 texel, double solid_angle) {
        if (light_at(map, texel.x, texel.y) < 1 - ripple) return;
        ++texels;
        white += solid_angle;
    });
    return survey.peak > 0.99 && texels >= 3 && white < largest_clipped_spot;
}

}  // namespace

glm::dvec2 Sun::uv() const {
    return {0.5 + std::atan2(direction.z, direction.x) / (2 * pi), std::acos(std::clamp(direction.y, -1.0, 1.0)) / pi};
}

Highlight examine_highlight(const Image& map, const MapSurvey& survey) {
    const double ambient = survey.ambient;
    if (map.height < fewest_rows || ambient <= 0) return {};
    const bool white_spot = map.from_integers && has_white_spot(map, survey);
    if (survey.peak < 4 * ambient) return {.clipped = white_spot};
    const Core core = find_core(map, survey);
    const std::optional<Sun> sun = find_sun(map, core, 4 * pi * ambient);
    return {sun, white_spot || is_clipped(map, survey, core, sun)};
}

}  // namespace ibl
