#pragma once

#include <optional>

#include "inspect/statistics.hpp"

namespace ibl {

struct Sun {
    glm::dvec3 direction{0};  ///< towards it, in the default layout
    double share = 0;         ///< of all the map's light, by luminance
    Color color{1};           ///< with a luminance of 1

    /// Where it is in the picture, from (0, 0) at the top left to (1, 1).
    glm::dvec2 uv() const;
};

/// What surrounds a map's brightest texel.
struct Highlight {
    std::optional<Sun> sun;  ///< if it is small, and gives enough of the light to cast a shadow
    bool clipped = false;    ///< it is small and its top is cut off, perhaps so far that it is no sun any more
};

Highlight examine_highlight(const Image& map, const MapSurvey& survey);

}  // namespace ibl
