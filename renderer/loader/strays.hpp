#pragma once

#include <span>
#include <vector>

#include "scene/scene.hpp"

namespace ibl::loader {

/// For each of one model's parts, the triangles that are specks far from all the rest. Empty if there are none.
std::vector<std::vector<bool>> find_strays(const Scene& scene, std::span<const MeshInstance> parts);

}  // namespace ibl::loader
