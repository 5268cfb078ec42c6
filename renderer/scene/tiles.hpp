#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "scene/mesh.hpp"
#include "scene/texture.hpp"

namespace ibl {

/// The image that stands for these tiles: the same one for the same tiles, for as long as anybody holds it. Its first
/// texel is 0, and shows where there is no tile. The others are never shown: they hold the tiles' hashes, so that
/// whatever hashes an image covers its tiles. If they are another form of some tiles, `original` stands for those.
std::shared_ptr<const TextureImage> tiled_image(std::vector<TextureImage::Tile> tiles,
                                                const std::shared_ptr<const TextureImage>& original = nullptr);

/// A square in which a triangle has its middle, and the tiled texture has no tile.
std::optional<glm::ivec2> square_without_tile(const Texture& texture, const Mesh& mesh);

}  // namespace ibl
