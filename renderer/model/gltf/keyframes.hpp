#pragma once

#include <vector>

#include "model/gltf/document.hpp"
#include "scene/model.hpp"

/// What a clip does to the nodes. The formulas are those of Appendix C of glTF 2.0.
namespace ibl::gltf {

/// A clip that cannot be read has no length. Its fault is told when it is played.
std::vector<Model::Clip> list_clips(const GltfDocument& document);

/// The document's nodes at a time of a clip. Throws InputError.
std::vector<tinygltf::Node> nodes_at(const GltfDocument& document, const tinygltf::Animation& clip, double seconds);

/// For each node, whether the clip moves it or a node above it.
std::vector<bool> nodes_moved_by(const GltfDocument& document, const tinygltf::Animation& clip);

bool is_morphed_by(const tinygltf::Animation& clip, int node);

}  // namespace ibl::gltf
