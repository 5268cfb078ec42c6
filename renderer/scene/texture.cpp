#include "scene/texture.hpp"

#include <algorithm>
#include <utility>

#include "core/hash.hpp"
#include "scene/texel_values.hpp"

namespace ibl {
namespace {

bool any_is_clear(std::span<const std::byte> texels, TexelDepth depth) {
    constexpr float nearly_clear = 0.02F;
    const std::size_t count = texels.size() / texel_bytes(depth);
    if (depth == TexelDepth::byte) {  // nearly all images, so in a loop that is vectorised
        std::uint8_t least = 255;
        for (std::size_t i = 0; i < count; ++i)
            least = std::min(least, std::to_integer<std::uint8_t>(texels[4 * i + 3]));
        return static_cast<float>(least) / 255 < nearly_clear;
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (texel_value(texels, depth, i).a < nearly_clear) return true;
    }
    return false;
}

}  // namespace

TextureImage::TextureImage(int width, int height, BulkVector<std::uint8_t> texels, TexelDepth depth,
                           TexelMeaning meaning, std::vector<Tile> tiles)
    : width_(width),
      height_(height),
      depth_(depth),
      bytes_(texels.size()),
      meaning_(std::move(meaning)),
      tiles_(std::move(tiles)),
      texel_hash_(Hasher().add_each(width, height, depth).add_values(texels).value()),
      has_clear_texels_(tiles_.empty() ? any_is_clear(std::as_bytes(std::span(texels)), depth)
                                       : std::ranges::any_of(
                                             tiles_, [](const Tile& tile) { return tile.image->has_clear_texels(); })),
      store_(std::make_shared<TexelStore>(std::make_shared<HostTexels>(std::move(texels)))) {}

}  // namespace ibl
