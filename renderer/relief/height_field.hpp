#pragma once

#include <map>
#include <vector>

#include "scene/material.hpp"

namespace ibl {

/// A material's `displacement` on the host, in scene units.
class HeightField {
public:
    /// It keeps about one texel of every `coarseness` each way, so that few vertices do not alias.
    HeightField(const Material& material, double coarseness);

    float at(const glm::vec2& uv) const;

private:
    struct Grid {
        glm::ivec2 size;
        std::vector<float> heights;
    };
    Grid grid_of(const TextureImage& image, double coarseness) const;

    Texture texture_;
    float scale_;
    std::map<std::pair<int, int>, Grid> grids_;  ///< by the square of each tile
};

/// How many texels a unit square of a mesh's coordinates holds.
double texels_in_unit_square(const Texture& texture);

}  // namespace ibl
