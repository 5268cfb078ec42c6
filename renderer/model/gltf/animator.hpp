#pragma once

#include <map>
#include <memory>
#include <vector>

#include "model/gltf/document.hpp"
#include "scene/model.hpp"

namespace ibl::gltf {

/// For each node that has a mesh, a part for each of its primitives with triangles, in the node's axes.
using PartsOfNodes = std::map<int, std::vector<Model::Part>>;

std::shared_ptr<const Animator> make_animator(std::shared_ptr<const GltfDocument> document, PartsOfNodes parts);

}  // namespace ibl::gltf
