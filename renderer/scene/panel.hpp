#pragma once

#include <string>

#include <glm/vec2.hpp>

#include "core/color.hpp"

namespace ibl {

enum class PanelShape { rectangle, disc };

/// A flat light that is added to the map. All angles are in degrees.
struct Panel {
    glm::dvec2 direction{0};  ///< azimuth and elevation
    glm::dvec2 size{30};      ///< the full width and height; a disc has its angle in both
    Color radiance{1};
    double softness = 0.2;
    PanelShape shape = PanelShape::rectangle;
    double roll = 0;
    std::string name;
};

}  // namespace ibl
