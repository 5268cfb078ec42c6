#include "loader/environment_reader.hpp"

#include <array>

#include <fmt/format.h>

#include "image/temperature.hpp"
#include "loader/camera_reader.hpp"
#include "loader/file_kinds.hpp"
#include "loader/section.hpp"

namespace ibl::loader {
namespace {

constexpr auto layout_names =
    std::to_array<std::string_view>({"auto", "blender", "threejs", "mitsuba", "cross", "mirror_ball", "angular"});
constexpr std::array shapes_of_layouts{MapShape::automatic,
                                       MapShape::latitude_longitude,
                                       MapShape::latitude_longitude,
                                       MapShape::latitude_longitude,
                                       MapShape::cross,
                                       MapShape::mirror_ball,
                                       MapShape::angular};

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

void read_size(const Value& value, Section& section, Panel& panel) {
    constexpr Range degrees{0.01, 179.99};  // a flat panel cannot fill half of the sky
    if (value.node().kind != Kind::list) {
        panel.size = glm::dvec2(value.number(degrees).value_or(1));
    } else if (value.size() != 2) {
        value.fail_as_not("a number, or two: the width and the height, in degrees");
    } else {
        panel.size = {value[0].number(degrees).value_or(1), value[1].number(degrees).value_or(1)};
    }
    if (section.is_sound() && panel.shape == PanelShape::disc && panel.size.x != panel.size.y)
        section.fail_together({"shape", "size"}, "a disc has one size, its full angle");
}

void read_radiance(Section& section, Panel& panel) {
    section.color("color", panel.radiance, radiance_range);
    if (const std::optional<Value> temperature = section.find("temperature")) {
        panel.radiance =
            color_of_temperature(temperature->number({lowest_kelvin, highest_kelvin}).value_or(lowest_kelvin));
        if (section.is_sound() && section.find("color"))
            section.fail_together({"color", "temperature"}, R"(give either "color" or "temperature", not both)");
    }
    float intensity = 1;
    section.number("intensity", intensity, radiance_range);
    panel.radiance = glm::min(panel.radiance * intensity, static_cast<float>(limits::largest_radiance));
}

Panel read_panel(const Value& value, std::size_t index, std::vector<Highlight>& highlights) {
    Section section(value);
    Panel panel;
    if (const std::optional<Value> name = section.find("name")) panel.name = name->text().value_or("");
    const std::optional<Value> direction = section.find("direction");
    const std::optional<Value> highlight = section.find("highlight");
    if (direction) panel.direction = read_orbit(*direction).value_or(panel.direction);
    if (highlight && (highlight->node().kind != Kind::list || highlight->size() != 2)) {
        highlight->fail_as_not("two numbers: x and y, in pixels from the top left corner");
    } else if (highlight) {
        const auto coordinate = [&](std::uint32_t axis) {
            return (*highlight)[axis].number(coordinate_range).value_or(0);
        };
        highlights.push_back({index, {coordinate(0), coordinate(1)}, &highlight->node(), highlight->key_path()});
    }
    if (section.is_sound() && direction.has_value() == highlight.has_value()) {
        section.fail_together({"direction", "highlight"}, direction
                                                              ? R"(give either "direction" or "highlight", not both)"
                                                              : R"(needs a "direction" or a "highlight")");
    }
    section.choice("shape", panel.shape, std::to_array<std::string_view>({"rectangle", "disc"}));
    if (const std::optional<Value> size = section.find("size")) read_size(*size, section, panel);
    section.number("roll", panel.roll, angle_range);
    read_radiance(section, panel);
    section.number("softness", panel.softness, unit_range);
    section.reject_other_keys();
    return panel;
}

void read_map_source(Section& section, Environment& environment) {
    const std::optional<Value> file = section.find("file");
    if (file && file->array()) {
        environment.array = file->image_array();
    } else if (const std::optional<Preset> preset = file ? file->preset() : std::nullopt) {
        environment.preset = *preset;
    } else if (file) {
        environment.file = file->map_file().value_or("");
    }
    section.color("color", environment.color, radiance_range);
    section.choice("preset", environment.preset, preset_names);
    const bool has_color = section.find("color").has_value();
    const bool has_preset = section.find("preset").has_value();
    if (!file && !has_color && !has_preset) {
        section.fail_together({"file"}, R"(needs a map's "file", a "preset" or a constant "color")");
    } else if (has_preset && (file || has_color)) {
        section.fail_together({"file", "color", "preset"}, R"(a "preset" takes the place of "file" and "color")");
    } else if (file && has_color) {
        section.fail_together({"file", "color"}, R"(give either "file" or "color", not both)");
    }
}

}  // namespace

Environment read_environment(const Value& value, std::vector<Highlight>& highlights) {
    Section section(value);
    Environment environment;
    read_map_source(section, environment);
    section.number("intensity", environment.intensity, radiance_range);
    section.number("rotation", environment.rotation, angle_range);
    std::size_t layout = 0;
    section.choice("layout", layout, layout_names);
    environment.shape = shapes_of_layouts.at(layout);
    if (layout_names.at(layout) == "mitsuba" && environment.preset == Preset::uniform)
        environment.layout = MapLayout::mitsuba;
    section.boolean("visible", environment.visible);
    if (const auto ground = section.find("ground")) environment.ground = read_dome(*ground);
    if (const auto panels = section.find("panels"); panels && panels->expect(Kind::list)) {
        if (panels->size() > limits::panels)
            panels->fail(fmt::format("a scene may have at most {} panels", limits::panels));
        for (std::uint32_t i = 0; i < std::min<std::uint32_t>(panels->size(), limits::panels); ++i)
            environment.panels.push_back(read_panel((*panels)[i], i, highlights));
    }
    section.reject_other_keys();
    return environment;
}

}  // namespace ibl::loader
