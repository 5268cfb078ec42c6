#pragma once

#include "model/gltf/nodes.hpp"
#include "scene/light.hpp"

namespace ibl::gltf {

/// The lights of KHR_lights_punctual on the nodes that are shown, in the model's axes.
std::vector<PunctualLight> read_lights(const GltfDocument& document, const NodeTrees& trees);

}  // namespace ibl::gltf
