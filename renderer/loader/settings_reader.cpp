#include "loader/settings_reader.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include <fmt/format.h>

#include "image/temperature.hpp"
#include "loader/section.hpp"

namespace ibl::loader {
namespace {

constexpr auto filters = std::to_array<std::string_view>({"blackman_harris", "box"});
constexpr auto integrators = std::to_array<std::string_view>({"path", "raycast"});

constexpr Range exposure_range{-limits::stops, limits::stops};

constexpr auto curves_or_auto = [] {
    std::array<std::string_view, tonemap_names.size() + 1> names{};
    *std::ranges::copy(tonemap_names, names.begin()).out = "auto";
    return names;
}();

}  // namespace

Film read_film(const Value& value, bool& chooses_curve) {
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
    std::size_t curve = 0;
    section.choice("tonemap", curve, curves_or_auto);
    chooses_curve = curve == tonemap_names.size();
    if (!chooses_curve) film.tonemap = static_cast<Tonemap>(curve);
    if (const auto balance = section.find("white_balance"))
        film.white_balance = WhiteBalance{balance->number_or("auto", {lowest_kelvin, highest_kelvin})};
    if (const auto background = section.find("background")) film.background = background->color(unit_range);
    section.number("background_angle", film.background_angle, {0, 180});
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
    section.boolean("occlusion", render.occlusion);
    if (section.find("caustics")) section.choice("caustics", render.caustics.emplace(), estimator_names);
    section.reject_other_keys();
    return render;
}

}  // namespace ibl::loader
