#pragma once

#include <vector>

#include <glm/vec4.hpp>

#include "prepare/map_importance.hpp"

namespace ibl {

struct MapSlot {
    glm::vec4 texels{0};  ///< left, top, width and height
    double weight = 0;    ///< see prepare/even_cut.hpp
    double integral = 0;  ///< of the importance over uv
};

/// Cuts those `cells` of the map into `count` rectangles of about equal importance: tiny on a sun, wide where it is
/// dark. They are the leaves of a k-d tree, so neighbours in the list tend to be neighbours on the map.
std::vector<MapSlot> cut_into_slots(const MapImportance& importance, const CellRange& cells, std::size_t count);

}  // namespace ibl
