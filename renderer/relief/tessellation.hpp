#pragma once

#include <cstdint>
#include <unordered_set>

#include "scene/mesh.hpp"

/// Cuts triangles by halving their longest edge. Whether an edge is halved depends on its two ends alone, so all the
/// triangles and meshes that share it agree, and no crack opens.
namespace ibl {

/// How long an edge may stay.
struct Fineness {
    float length = 0;
    float by_distance = 0;  ///< from `eye`, where that allows more
    glm::vec3 eye{0};

    bool halves(const glm::vec3& from, const glm::vec3& to) const;
};

/// Edges and points that must not move, by the keys of model/topology.hpp.
using Pinned = std::unordered_set<std::uint64_t>;

void pin_edges(const Mesh& mesh, Pinned& pinned);

/// It stops counting beyond `enough`.
std::int64_t triangles_when_cut(const Mesh& mesh, const Fineness& fineness, std::int64_t enough);

/// The halves and the middle of an edge that is `pinned` are pinned too.
void tessellate(Mesh& mesh, const Fineness& fineness, Pinned& pinned);

/// The unit sphere, with a sphere's own coordinates.
Mesh sphere_mesh(int columns);

}  // namespace ibl
