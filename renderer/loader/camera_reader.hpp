#pragma once

#include <glm/vec2.hpp>

#include "loader/value.hpp"
#include "scene/scene.hpp"

namespace ibl::loader {

/// Where the objects stay in the picture: from here, as they turn about +Y, or from any side.
enum class Fit { view, turn, sphere };

/// What is left to do to a camera once the objects are known.
struct Aim {
    std::optional<glm::dvec2> orbit;  ///< azimuth and elevation
    double margin = 0.1;
    Fit fit = Fit::view;
    bool keeps_view_height = false;
    bool has_matrix = false;               ///< so its target is only some point ahead
    std::optional<glm::dvec4> intrinsics;  ///< fx, fy, cx and cy, which wait for the film
};

Camera read_camera(const Value& value, Aim& aim);

/// An azimuth and an elevation.
std::optional<glm::dvec2> read_orbit(const Value& value);

}  // namespace ibl::loader
