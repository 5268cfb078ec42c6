#include "loader/settings_reader.hpp"

#include <array>
#include <limits>

#include <fmt/format.h>

#include "loader/section.hpp"

namespace ibl::loader {
namespace {

constexpr auto filters = std::to_array<std::string_view>({"blackman_harris", "box"});
constexpr auto integrators = std::to_array<std::string_view>({"path", "raycast"});
constexpr auto layout_names = std::to_array<std::string_view>({"auto", "blender", "threejs", "mitsuba", "cross"});
constexpr std::array layouts{
    std::pair{MapShape::automatic, MapLayout::blender}, std::pair{MapShape::latitude_longitude, MapLayout::blender},
    std::pair{MapShape::latitude_longitude, MapLayout::blender},
    std::pair{MapShape::latitude_longitude, MapLayout::mitsuba}, std::pair{MapShape::cross, MapLayout::blender}};

constexpr Range exposure_range{-limits::stops, limits::stops};

Dome read_dome(const Value& value) {
    Section section(value);
    Dome dome;
    section.number("height", dome.height, length_range);
    section.number("radius", dome.radius, length_range);
    if (section.is_sound() && dome.radius <= dome.height)
        section.fail_together({"height", "radius"}, "the radius must be above the height, or the map has no ground");
    section.reject_other_keys();
    return dome;
}

}  // namespace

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
    if (const auto background = section.find("background")) film.background = background->color(unit_range);
    section.choice("color_space", film.color_space, color_space_names);
    section.reject_other_keys();
    return film;
}

RenderSettings read_render_settings(const Value& value) {
    Section section(value);
    RenderSettings render;
    section.choice("integrator", render.integrator, integrators);
    section.number("samples", render.samples, {1, limits::samples});
    if (const auto bounces = section.find("max_bounces")) {
        if (const auto limit = bounces->whole_number_or("auto", {0, limits::bounces}))
            render.max_bounces = static_cast<int>(*limit);
    }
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
    if (file && file->array()) {
        environment.array = file->image_array();
    } else if (file) {
        environment.file = file->file().value_or("");
    }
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
    if (const auto ground = section.find("ground")) environment.ground = read_dome(*ground);
    section.reject_other_keys();
    return environment;
}

}  // namespace ibl::loader
