#pragma once

#include <vector>

#include "model/gltf/nodes.hpp"
#include "scene/model.hpp"

/// What a file offers to choose from.
namespace ibl::gltf {

Model::Names read_names(const GltfDocument& document);

/// In the file's order, and then once more for each further node that has one. Their faults are left for whoever
/// chooses one.
std::vector<Model::Camera> read_cameras(const GltfDocument& document, const NodeTrees& trees);

/// The material that a primitive has in the variant at an index of the file's list. -1 is no variant.
int material_in_variant(const tinygltf::Primitive& primitive, int variant);

}  // namespace ibl::gltf
