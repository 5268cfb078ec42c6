#pragma once

#include <glm/vec2.hpp>

#include "scene/texture.hpp"

namespace ibl {

/// Texels of the same depth and encoding, each the mean in linear light of the area that it covers. With
/// `is_weighted`, a colour counts by its alpha.
BulkVector<std::byte> reduce_texture(const TextureImage& image, glm::ivec2 size, bool srgb, bool is_weighted = false);

}  // namespace ibl
