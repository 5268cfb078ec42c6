#pragma once

#include "model/formats.hpp"

struct aiMaterial;

namespace ibl::assimp {

inline bool stores_srgb(ModelFormat format) { return format == ModelFormat::three_mf || format == ModelFormat::stl; }

bool has_color_texture(const aiMaterial& material);

/// Leaves only what glTF's core material can say. Assimp would write Phong's specular colour as a dielectric's
/// reflectance, which makes every such surface a mirror. `has_colors`: its meshes have colours of their own.
void make_metallic_roughness(aiMaterial& material, ModelFormat format, bool has_colors);

}  // namespace ibl::assimp
