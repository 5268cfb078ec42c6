#pragma once

#include <span>

#include <glm/mat3x3.hpp>

#include "relief/height_field.hpp"
#include "relief/tessellation.hpp"

namespace ibl {

struct Relief {
    Mesh mesh;  ///< with normals
    HeightField heights;
    std::uint32_t uv_set = 0;
};

/// Moves the vertices, and bends their normals to match. Those that lie in one place move together, whichever mesh,
/// coordinates or normal they have.
void displace(std::span<Relief> parts, const Pinned& pinned);

/// A copy in other axes, which has normals: each face's own, if the mesh had none.
Mesh transformed(const Mesh& mesh, const glm::dmat3& transform);

}  // namespace ibl
