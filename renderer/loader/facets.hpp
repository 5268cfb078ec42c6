#pragma once

#include <array>
#include <vector>

#include "loader/bounds.hpp"
#include "scene/mesh.hpp"

namespace ibl::loader {

using Corners = std::array<glm::dvec3, 3>;

/// A flat region of a mesh.
struct Facet {
    glm::dvec3 normal{0};
    std::vector<Corners> triangles;  ///< some of its own

    double height_of(const glm::dvec3& point) const { return glm::dot(point - triangles.front()[0], normal); }
    bool holds(const Corners& corners, double tolerance) const;
    Facet moved_by(const glm::dmat4& transform) const;
};

Corners corners_of(const Mesh& mesh, const glm::uvec3& triangle);

/// How far apart two surfaces within these bounds may be, and still be the same to a ray.
double rounding_within(const Bounds& bounds);

/// Those with about a hundredth of the mesh's area, or more.
std::vector<Facet> find_facets(const Mesh& mesh, double tolerance);

}  // namespace ibl::loader
