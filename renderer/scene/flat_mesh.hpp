#pragma once

#include <optional>

#include <glm/mat4x4.hpp>

#include "scene/mesh.hpp"

/// A scale of 0 across a flat mesh does it no harm, but rays and normals need a transform with an inverse.
namespace ibl {

struct MeshPlane {
    glm::dvec3 point{0};
    glm::dvec3 normal{0};  ///< of unit length
};

/// Nothing unless all its triangles lie in one plane.
std::optional<MeshPlane> plane_of(const Mesh& mesh);

/// Whether the transform leaves some plane an area.
bool keeps_an_area(const glm::dmat4& transform);

/// A transform that has an inverse, and moves the plane's points as `transform` does. Nothing if they land on a line.
std::optional<glm::dmat4> thickened(const glm::dmat4& transform, const MeshPlane& plane);

}  // namespace ibl
