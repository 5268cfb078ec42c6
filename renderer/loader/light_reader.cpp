#include "loader/light_reader.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "core/wording.hpp"
#include "loader/section.hpp"

namespace ibl::loader {
namespace {

void read_cone(Section& section, PunctualLight& light) {
    double inner = 0;
    double outer = 45;
    section.number("inner_cone_angle", inner, {0, 90});
    section.number("outer_cone_angle", outer, {0, 90});
    if (section.is_sound() && inner > outer)
        section.fail_together({"inner_cone_angle", "outer_cone_angle"},
                              "the inner cone must not be wider than the outer");
    light.inner_cone = glm::radians(inner);
    light.outer_cone = glm::radians(outer);
}

PunctualLight read_light_of_type(std::size_t type, Section& section) {
    PunctualLight light{.type = static_cast<LightType>(type)};
    if (const std::optional<Value> name = section.find("name")) light.name = name->text().value_or("");
    section.color("color", light.color, unit_range);
    section.number("intensity", light.intensity, radiance_range);
    if (light.type != LightType::directional) {
        section.vector("position", light.position);
        if (const std::optional<Value> range = section.find("range")) light.range = range->number(length_range);
    }
    if (light.type != LightType::point) section.vector("direction", light.direction);
    if (glm::length(light.direction) < limits::smallest_length)
        section.fail_together({"direction"}, "must not be zero, which has no direction");
    if (light.type == LightType::spot) read_cone(section, light);
    return light;
}

}  // namespace

void read_lights(const Value& list, std::vector<PunctualLight>& lights) {
    if (!list.expect(Kind::list)) return;
    if (std::ssize(lights) + list.size() > limits::lights)
        return list.fail(fmt::format("a scene may have at most {} lights", limits::lights));
    for (std::uint32_t index = 0; index < list.size(); ++index) {
        const Value value = list[index];
        Section section(value);
        const std::optional<Value> name = section.require("type", "it may be " + alternatives(light_type_names));
        const std::optional<std::size_t> type = name ? name->choice(light_type_names) : std::nullopt;
        if (!type) continue;
        lights.push_back(read_light_of_type(*type, section));
        section.reject_other_keys(light_type_names, *type, read_light_of_type);
    }
}

}  // namespace ibl::loader
