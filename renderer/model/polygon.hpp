#pragma once

#include <span>
#include <string>

#include "model/model.hpp"

/// What OBJ and PLY have in common.
namespace ibl {

/// Twice the polygon's area long. `corners` index `positions`.
glm::dvec3 polygon_normal(std::span<const std::uint32_t> corners, std::span<const glm::vec3> positions);

/// Adds triangles that cover the polygon and keep its winding. `corners` index the mesh's positions. Throws an
/// InputError that names `file` if the outline is so intricate that this would take many seconds.
void add_polygon(Mesh& mesh, std::span<const std::uint32_t> corners, const std::string& file);

/// For faces without a material: the default one, or white under vertex colours.
Material plain_material(bool vertex_colors);

}  // namespace ibl
