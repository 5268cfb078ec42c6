#pragma once

#include <vector>

#include "scene/material.hpp"

namespace ibl {

/// A coarse copy of the luminance that a textured material gives off, which tells its mean over any rectangle at once.
class EmissionGrid {
public:
    struct Level {
        double mean = 0;
        double mean_square = 0;
    };

    /// Null unless the material has one image for its emission.
    static std::shared_ptr<const EmissionGrid> of(const Material& material);

    EmissionGrid(const Texture& texture, const Color& emission);

    /// Over the rectangle round three texture coordinates. It is 0 only if no lookup between them finds light.
    Level around(const Texture& texture, const std::array<glm::vec2, 3>& uvs) const;

    Level overall() const;

private:
    glm::dvec2 sum_before(int column, int row) const { return sums_[row * (size_.x + 1) + column]; }

    glm::ivec2 size_;
    glm::dvec2 texel_;              ///< its size, in cells
    std::vector<glm::dvec2> sums_;  ///< of the cells above and to the left, and of their squares
};

}  // namespace ibl
