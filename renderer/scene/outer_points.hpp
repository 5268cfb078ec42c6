#pragma once

#include <span>
#include <vector>

#include "scene/mesh.hpp"

namespace ibl {

/// The positions that a mesh's triangles use, with a box around each run of them. Framing the next view then looks at
/// few of them.
class OuterPoints {
public:
    /// Made at the first call, for a mesh that has triangles and no longer changes. Any thread may ask.
    static const OuterPoints& of(const Mesh& mesh);

    explicit OuterPoints(const Mesh& mesh);

    std::span<const glm::vec3> all() const { return used_.empty() ? positions_ : used_; }
    /// Of the box around them all.
    const std::array<glm::vec3, 8>& corners() const { return corners_; }
    /// The one that has the largest product with `direction`, and that product.
    glm::vec3 outermost(const glm::dvec3& direction) const;
    double reach(const glm::dvec3& direction) const;

private:
    struct Run {
        glm::vec3 low;
        glm::vec3 high;
    };

    std::span<const glm::vec3> positions_;
    std::vector<glm::vec3> used_;  ///< empty if all are
    std::vector<Run> runs_;
    std::array<glm::vec3, 8> corners_{};
};

}  // namespace ibl
