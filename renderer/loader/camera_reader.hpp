#pragma once

#include <glm/vec2.hpp>

#include "loader/value.hpp"
#include "scene/scene.hpp"

namespace ibl::loader {

/// What is left to do to a camera once the objects are known.
struct Aim {
    std::optional<glm::dvec2> orbit;  ///< azimuth and elevation
    double margin = 0.1;
    bool fits_turn = false;  ///< the objects stay in the picture as they turn about +Y
    bool keeps_view_height = false;
    bool has_matrix = false;  ///< so its target is only some point ahead
};

Camera read_camera(const Value& value, Aim& aim);

/// An azimuth and an elevation.
std::optional<glm::dvec2> read_orbit(const Value& value);

}  // namespace ibl::loader
