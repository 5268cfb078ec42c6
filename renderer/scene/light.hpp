#pragma once

#include <array>
#include <numbers>
#include <optional>
#include <string>
#include <string_view>

#include <glm/mat4x4.hpp>

#include "core/color.hpp"

namespace ibl {

enum class LightType { directional, point, spot };
constexpr auto light_type_names = std::to_array<std::string_view>({"directional", "point", "spot"});

/// A light without a size, as KHR_lights_punctual has it.
struct PunctualLight {
    LightType type = LightType::point;
    std::string name;
    Color color{1};
    double intensity = 1;  ///< lux if it is directional, or else candela
    glm::dvec3 position{0};
    glm::dvec3 direction{0, -1, 0};  ///< in which it shines; of any length but zero
    std::optional<double> range;
    double inner_cone = 0;  ///< radians from the axis
    double outer_cone = std::numbers::pi / 4;
    bool is_in_model = false;  ///< and so turns with the objects

    /// No transform changes the intensity or the range.
    PunctualLight moved_by(const glm::dmat4& transform) const {
        PunctualLight light = *this;
        light.position = transform * glm::dvec4(position, 1);
        light.direction = transform * glm::dvec4(direction, 0);
        return light;
    }
};

}  // namespace ibl
