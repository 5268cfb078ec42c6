#pragma once

#include <vector>

#include <glm/vec2.hpp>

#include "image/image.hpp"

namespace ibl {

/// Cells [first, end) of a MapImportance.
struct CellRange {
    glm::ivec2 first{0};
    glm::ivec2 end{0};
};

/// How much each part of a map is worth sampling: the luminance above a floor, times the solid angle. Sampling the
/// material already finds what is as dim as the floor (Karlik et al., "MIS Compensation", 2019).
///
/// It is summed over a grid of cells, which are single texels unless the map is large.
class MapImportance {
public:
    /// Keeps a reference to `map`. Only its first `rows` have any importance.
    MapImportance(const Image& map, int rows);
    MapImportance(const Image& map, int rows, float floor);

    float floor() const { return floor_; }
    glm::ivec2 texels() const { return {map_.width, map_.height}; }
    glm::ivec2 texels_per_cell() const { return texels_per_cell_; }
    bool cells_are_texels() const { return cells_ == texels(); }
    CellRange all_cells() const { return {{0, 0}, cells_}; }

    /// Where grid lines cross.
    glm::dvec2 corner_uv(glm::ivec2 corner) const;

    /// The integrals over uv of the importance (x) and of its square (y).
    glm::dvec2 moments(const CellRange& range) const;

    /// Without the solid angle, which hardly changes within a cell.
    double at(glm::dvec2 uv) const;

private:
    float texel_excess(glm::ivec2 texel) const;
    void sum_cells_of_row(int row);
    glm::dvec2& sum_before(int x, int y) { return sums_[static_cast<std::size_t>(y) * (cells_.x + 1) + x]; }
    const glm::dvec2& sum_before(int x, int y) const { return sums_[static_cast<std::size_t>(y) * (cells_.x + 1) + x]; }

    const Image& map_;
    int rows_;
    float floor_;
    glm::ivec2 texels_per_cell_;
    glm::ivec2 cells_;
    std::vector<glm::dvec2> sums_;  ///< a summed-area table of the moments
};

}  // namespace ibl
