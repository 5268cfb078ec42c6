#include "loader/settings_reader.hpp"

#include <array>
#include <limits>

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include "loader/section.hpp"

namespace ibl::loader {
namespace {

constexpr auto projections = std::to_array<std::string_view>({"perspective", "orthographic", "panorama"});
constexpr auto filters = std::to_array<std::string_view>({"blackman_harris", "box"});
constexpr auto integrators = std::to_array<std::string_view>({"path", "raycast"});
constexpr auto layout_names = std::to_array<std::string_view>({"auto", "blender", "threejs", "mitsuba", "cross"});
constexpr std::array layouts{
    std::pair{MapShape::automatic, MapLayout::blender}, std::pair{MapShape::latitude_longitude, MapLayout::blender},
    std::pair{MapShape::latitude_longitude, MapLayout::blender},
    std::pair{MapShape::latitude_longitude, MapLayout::mitsuba}, std::pair{MapShape::cross, MapLayout::blender}};

constexpr Range exposure_range{-limits::stops, limits::stops};
constexpr Range angle_range{-1e9, 1e9};

bool are_parallel(const glm::dvec3& first, const glm::dvec3& second) {
    constexpr double smallest_sine = 1e-6;
    return glm::length(glm::cross(glm::normalize(first), glm::normalize(second))) < smallest_sine;
}

void orient(Camera& camera, Section& section) {
    const glm::dvec3 view = camera.target - camera.position;
    if (glm::length(view) < limits::smallest_length) {
        section.fail_together({"position", "target"}, "the camera's position is on its target, so it looks nowhere");
    } else if (glm::length(camera.up) < limits::smallest_length) {
        section.fail_together({"up"}, "must not be zero, which has no direction");
    } else if (are_parallel(view, camera.up)) {
        if (section.find("up")) section.fail_together({"up"}, "is parallel to the view; change it, or leave it out");
        // As if the camera had looked along -Z and then tilted.
        camera.up = {0, 0, view.y < 0 ? -1 : 1};
    }
}

/// Not a fault, so that `--set camera.type=panorama` works on any scene.
void warn_unless(Projection user, const Camera& camera, const std::optional<Value>& value) {
    if (!value || camera.type == user) return;
    value->warn(fmt::format("has no effect, as the camera is not {}", projections[static_cast<std::size_t>(user)]));
}

}  // namespace

Camera read_camera(const Value& value) {
    Section section(value);
    Camera camera;
    section.vector("position", camera.position);
    section.vector("target", camera.target);
    section.vector("up", camera.up);
    if (section.is_sound()) orient(camera, section);
    section.choice("type", camera.type, projections);
    section.number("fov", camera.fov, {.low = 0, .high = 180, .is_open = true});
    section.number("view_height", camera.view_height, length_range);
    section.number("aperture", camera.aperture, {0, limits::largest_length});
    if (const std::optional<Value> focus = section.find("focus_distance"))
        camera.focus_distance = focus->number(length_range);
    section.reject_other_keys();
    if (section.is_sound()) {
        warn_unless(Projection::perspective, camera, section.find("fov"));
        warn_unless(Projection::orthographic, camera, section.find("view_height"));
        if (camera.type == Projection::panorama && camera.aperture > 0)
            section.find("aperture")->warn("has no effect on a panorama");
    }
    return camera;
}

Film read_film(const Value& value) {
    Section section(value);
    Film film;
    section.number("width", film.width, {1, limits::film_side});
    section.number("height", film.height, {1, limits::film_side});
    if (std::int64_t{film.width} * film.height > limits::film_pixels) {
        section.fail_together({"width", "height"},
                              fmt::format("{} x {} is more than the {} pixels that a film may have", film.width,
                                          film.height, limits::film_pixels));
    }
    section.choice("filter", film.filter, filters);
    if (const auto exposure = section.find("exposure")) film.exposure = exposure->number_or("auto", exposure_range);
    section.choice("tonemap", film.tonemap, tonemap_names);
    section.reject_other_keys();
    return film;
}

RenderSettings read_render_settings(const Value& value) {
    Section section(value);
    RenderSettings render;
    section.choice("integrator", render.integrator, integrators);
    section.number("samples", render.samples, {1, limits::samples});
    section.number("max_bounces", render.max_bounces, {0, limits::bounces});
    section.number("seed", render.seed, {0, std::numeric_limits<std::uint32_t>::max()});
    if (const std::optional<Value> clamp = section.find("clamp"))
        render.clamp = clamp->number({1e-15, limits::largest_radiance});
    section.boolean("multiscatter", render.multiscatter);
    if (section.find("caustics")) section.choice("caustics", render.caustics.emplace(), estimator_names);
    section.reject_other_keys();
    return render;
}

Environment read_environment(const Value& value) {
    Section section(value);
    Environment environment;
    const std::optional<Value> file = section.find("file");
    if (file) environment.file = file->file().value_or("");
    if (file.has_value() == section.find("color").has_value()) {
        section.fail_together({"file", "color"}, file ? R"(give either "file" or "color", not both)"
                                                      : R"(needs a map's "file" or a constant "color")");
    }
    section.color("color", environment.color, radiance_range);
    section.number("intensity", environment.intensity, radiance_range);
    section.number("rotation", environment.rotation, angle_range);
    std::size_t layout = 0;
    section.choice("layout", layout, layout_names);
    environment.shape = layouts[layout].first;
    environment.layout = layouts[layout].second;
    section.boolean("visible", environment.visible);
    section.reject_other_keys();
    return environment;
}

}  // namespace ibl::loader
