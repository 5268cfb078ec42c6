#pragma once

#include <memory>
#include <string>

#include "model/gltf/document.hpp"

namespace ibl::gltf {

/// The model holds on to the document if that has animations. Throws InputError.
Model read_model(const std::shared_ptr<GltfDocument>& document, const std::string& variant);

}  // namespace ibl::gltf
