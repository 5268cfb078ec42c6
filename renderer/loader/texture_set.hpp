#pragma once

#include <span>

#include "loader/texture_reader.hpp"

namespace ibl::loader {

/// Gives those of `open` a texture for which the downloaded set that `value` names has a map.
void read_texture_set(const Value& value, std::span<const Parameter> open, TextureReader& textures, Material& material);

}  // namespace ibl::loader
