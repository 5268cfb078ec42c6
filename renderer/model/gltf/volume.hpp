#pragma once

#include "model/gltf/document.hpp"
#include "scene/material.hpp"

namespace ibl::gltf {

/// KHR_materials_volume and KHR_materials_dispersion. Neither counts for a material without a thickness.
void read_volume(const tinygltf::ExtensionMap& extensions, Material& material);

}  // namespace ibl::gltf
