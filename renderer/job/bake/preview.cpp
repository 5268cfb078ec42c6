#include "job/bake/preview.hpp"

#include <glm/geometric.hpp>

#include "ibl/error.hpp"
#include "job/shot/shot.hpp"
#include "post/display.hpp"
#include "post/exposure.hpp"

namespace ibl {
namespace {

constexpr int preview_balls = 7;
constexpr int ball_pixels = 160;
constexpr double ball_view_height = 2.2;
constexpr float ball_color = 0.8F;

/// Nothing for the diffuse one.
std::optional<float> roughness_of_ball(int ball) {
    return ball == 0 ? std::nullopt : std::optional(static_cast<float>(ball - 1) / (preview_balls - 2));
}

Color specular_at(const BakedLighting& lighting, const glm::dvec3& direction, double roughness) {
    const std::span<const BakedLevel> levels = lighting.levels;
    const std::size_t above = std::min<std::size_t>(
        std::ranges::lower_bound(levels, roughness, {}, &BakedLevel::roughness) - levels.begin(), levels.size() - 1);
    const std::size_t below = std::max<std::size_t>(above, 1) - 1;
    const double share =
        (roughness - levels[below].roughness) / std::max(levels[above].roughness - levels[below].roughness, 1e-9);
    return glm::mix(lighting.map.specular[below].radiance(direction), lighting.map.specular[above].radiance(direction),
                    static_cast<float>(std::min(share, 1.0)));
}

/// Seen from +Z.
Color lit_as_in_an_engine(const BakedLighting& lighting, const glm::dvec3& normal, std::optional<float> roughness) {
    if (!roughness) return ball_color * lighting.map.irradiance.radiance(normal);
    const Image& table = lighting.split_sum;
    const glm::ivec2 entry =
        glm::min(glm::ivec2(glm::dvec2(normal.z, *roughness) * static_cast<double>(table.width)), table.width - 1);
    const Color split = table.color(static_cast<std::size_t>(entry.y) * table.width + entry.x);
    return specular_at(lighting, glm::reflect(glm::dvec3(0, 0, -1), normal), *roughness) *
           (ball_color * split.r + split.g);
}

/// With one bounce on each facet, as the split sum has it.
Scene ball_under(const Environment& environment, std::optional<float> roughness) {
    Material material(roughness ? MaterialType::pbr : MaterialType::diffuse);
    if (roughness) material.set("metallic", 1).set("roughness", *roughness);
    Scene scene{.camera = {.type = Projection::orthographic, .view_height = ball_view_height},
                .film = {.width = ball_pixels, .height = ball_pixels},
                .render = {.samples = 128, .multiscatter = false, .caustics = Estimator::paths},
                .environment = environment,
                .materials = {material.set("color", ball_color)},
                .spheres = {Sphere()}};
    scene.environment.visible = false;
    return scene;
}

}  // namespace

DisplayImage preview_of_bake(Engine& engine, LoadedMap& map, const Environment& environment,
                             const BakedLighting& lighting, const Observer& observer) {
    Image rows{.width = preview_balls * ball_pixels, .height = 2 * ball_pixels};
    rows.rgb.resize(3 * rows.pixel_count());
    rows.alpha.resize(rows.pixel_count());
    const auto set = [&](int x, int y, const Color& color, float alpha) {
        const std::size_t pixel = static_cast<std::size_t>(y) * rows.width + x;
        for (int c = 0; c < 3; ++c) rows.rgb[3 * pixel + c] = color[c];
        rows.alpha[pixel] = alpha;
    };
    for (int ball = 0; ball < preview_balls; ++ball) {
        const Scene scene = ball_under(environment, roughness_of_ball(ball));
        const Rendered traced =
            render_shot(engine, {scene, map}, {}, {.warn = observer.warn, .cancelled = observer.cancelled});
        if (traced.interrupted) throw Interrupted("interrupted; all but the preview was written");
        for (int pixel = 0; pixel < ball_pixels * ball_pixels; ++pixel) {
            const glm::ivec2 place(pixel % ball_pixels, pixel / ball_pixels);
            const glm::dvec2 across = ((glm::dvec2(place) + 0.5) / double{ball_pixels} - 0.5) * ball_view_height;
            const glm::dvec3 normal =
                glm::normalize(glm::dvec3(across.x, -across.y, std::sqrt(std::max(1 - glm::dot(across, across), 0.0))));
            const float alpha = traced.image.alpha[pixel];
            set(ball * ball_pixels + place.x, place.y,
                alpha * lit_as_in_an_engine(lighting, normal, roughness_of_ball(ball)), alpha);
            set(ball * ball_pixels + place.x, ball_pixels + place.y, traced.image.color(pixel), alpha);
        }
    }
    return to_display(engine.device(), rows, {.stops = automatic_stops(rows), .background = Color(0.02F)});
}

}  // namespace ibl
