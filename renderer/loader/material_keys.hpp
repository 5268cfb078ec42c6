#pragma once

#include "loader/texture_reader.hpp"

namespace ibl::loader {

/// Asks `section` for all keys of the material's type. Each that is given replaces a constant and its texture.
void read_material_keys(Section& section, TextureReader& textures, Material& material);

/// The library's material that the section's `preset` names.
std::optional<Material> preset_in(Section& section);

/// With the keys that both types have.
Material as_type(const Material& material, MaterialType type);

}  // namespace ibl::loader
