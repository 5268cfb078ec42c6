#include "scene/tiles.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>

#include <glm/common.hpp>

#include "core/hash.hpp"
#include "core/memo.hpp"

namespace ibl {
namespace {

std::pair<int, int> row_and_column(const TextureImage::Tile& tile) { return {tile.square.y, tile.square.x}; }

std::shared_ptr<const TextureImage> new_tiled_image(std::vector<TextureImage::Tile> tiles,
                                                    const std::shared_ptr<const TextureImage>& original) {
    const bool holds_floats = std::ranges::any_of(tiles, [](const auto& tile) { return tile.image->holds_floats(); });
    constexpr std::size_t entry_bytes = sizeof(std::uint64_t);
    BulkVector<std::uint8_t> texels(entry_bytes * (1 + tiles.size()), 0);
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        const TextureImage& image = *tiles[i].image;
        Hasher hasher;
        hasher.add_each(tiles[i].square, image.width(), image.depth());
        image.read([&](std::span<const std::byte> bytes) { hasher.add_bytes(bytes); });
        const std::uint64_t hash = hasher.value();
        std::memcpy(&texels[entry_bytes * (1 + i)], &hash, entry_bytes);
    }
    const TexelMeaning meaning{.is_premultiplied = tiles.front().image->meaning().is_premultiplied,
                               .original = original};
    const auto width = static_cast<int>(texels.size() / (holds_floats ? 8 : 4));
    return std::make_shared<TextureImage>(
        width, 1, std::move(texels), holds_floats ? TexelDepth::half : TexelDepth::byte, meaning, std::move(tiles));
}

}  // namespace

std::shared_ptr<const TextureImage> tiled_image(std::vector<TextureImage::Tile> tiles,
                                                const std::shared_ptr<const TextureImage>& original) {
    using Key = std::vector<std::pair<std::pair<int, int>, const TextureImage*>>;
    static WeakMemo<Key, TextureImage> made;

    std::ranges::sort(tiles, {}, row_and_column);
    Key key;
    Owners owners;
    for (const TextureImage::Tile& tile : tiles) {
        key.emplace_back(row_and_column(tile), tile.image.get());
        owners.emplace_back(tile.image);
    }
    return made.get(key, owners, [&] { return new_tiled_image(std::move(tiles), original); });
}

std::optional<glm::ivec2> square_without_tile(const Texture& texture, const Mesh& mesh) {
    const BulkVector<glm::vec2>& uvs = mesh.uv_sets[texture.uv_set];
    if (uvs.empty()) return std::nullopt;
    constexpr float farthest = 1e6F;
    for (const glm::uvec3& corners : mesh.triangles) {
        const glm::vec2 middle = (uvs[corners.x] + uvs[corners.y] + uvs[corners.z]) / 3.0F;
        const glm::vec2 at = texture.transform * glm::vec3(middle, 1);
        if (!(std::abs(at.x) + std::abs(at.y) < farthest)) continue;
        const glm::ivec2 square(glm::floor(glm::vec2(at.x, 1 - at.y)));
        if (!std::ranges::binary_search(texture.image->tiles(), std::pair(square.y, square.x), {}, row_and_column))
            return square;
    }
    return std::nullopt;
}

}  // namespace ibl
