#pragma once

#include <optional>
#include <vector>

#include "scene/scene.hpp"

namespace ibl {

/// For each of the scene's meshes, the set of coordinates that it needs tangents for. Nothing if it brings its own, is
/// flat, or has no material that asks for them.
std::vector<std::optional<std::uint32_t>> missing_tangents(const Scene& scene);

/// Tangents by Mikkelsen's rules ("Simulation of Wrinkled Surfaces Revisited", 2008). Those split a vertex where the
/// coordinates are mirrored, so each has two: for faces whose (u, v) run anticlockwise, and for the others.
BulkVector<glm::vec3> make_tangents(const Mesh& mesh, std::uint32_t uv_set);

}  // namespace ibl
