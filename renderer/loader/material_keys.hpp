#pragma once

#include "loader/texture_reader.hpp"

namespace ibl::loader {

/// Asks `section` for all keys of the material's type. Each that is given replaces a constant and its texture.
void read_material_keys(Section& section, TextureReader& textures, Material& material);

}  // namespace ibl::loader
