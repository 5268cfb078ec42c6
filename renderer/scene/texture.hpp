#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <glm/mat3x2.hpp>
#include <glm/vec2.hpp>

#include "core/bulk_vector.hpp"
#include "core/color.hpp"
#include "scene/texel_store.hpp"

namespace ibl {

/// What each channel of a texel is.
enum class TexelDepth : std::uint32_t { byte, word, half, single };

constexpr std::size_t texel_bytes(TexelDepth depth) {
    return depth == TexelDepth::byte ? 4 : depth == TexelDepth::single ? 16 : 8;
}

class TextureImage;

/// What is known of an image's texels beside their values.
struct TexelMeaning {
    /// To linear Rec. 709. Empty if integers are sRGB, or floats Rec. 709.
    std::function<void(std::span<Color>)> make_linear;
    bool is_hdr = false;        ///< integers that go on above white
    bool is_by_profile = true;  ///< or else by the primaries of floats, which hold beside a colour space that is given
    bool is_premultiplied = false;
    std::shared_ptr<const TextureImage> original;  ///< of which this is another form
};

/// Four channels a texel, as deep as the file has them. It never changes, and learns what a render must know of its
/// texels when it is made, so that they are free to leave the host.
class TextureImage {
public:
    /// An image that is shown in one unit square of the coordinates.
    struct Tile {
        glm::ivec2 square;  ///< from 0, to the right and upwards
        std::shared_ptr<const TextureImage> image;
    };

    /// For `tiles`, see scene/tiles.hpp.
    TextureImage(int width, int height, BulkVector<std::uint8_t> texels, TexelDepth depth = TexelDepth::byte,
                 TexelMeaning meaning = {}, std::vector<Tile> tiles = {});

    int width() const { return width_; }
    int height() const { return height_; }
    TexelDepth depth() const { return depth_; }
    bool holds_floats() const { return depth_ >= TexelDepth::half; }
    std::size_t bytes() const { return bytes_; }
    std::size_t texel_count() const { return static_cast<std::size_t>(width_) * static_cast<std::size_t>(height_); }
    const TexelMeaning& meaning() const { return meaning_; }
    const TextureImage& original() const { return meaning_.original ? *meaning_.original : *this; }

    /// Whether the alpha of any is 0, or nearly so.
    bool has_clear_texels() const { return has_clear_texels_; }

    /// Of its size, its depth and its texels.
    std::uint64_t texel_hash() const { return texel_hash_; }

    /// If there are any, they are shown in place of its own texels. They are sorted by row and column.
    std::span<const Tile> tiles() const { return tiles_; }

    /// Slow once they lie on a GPU.
    void read(const TexelReader& reader) const { store_->read(reader); }
    const std::shared_ptr<TexelStore>& store() const { return store_; }

private:
    int width_;
    int height_;
    TexelDepth depth_;
    std::size_t bytes_;
    TexelMeaning meaning_;
    std::vector<Tile> tiles_;
    std::uint64_t texel_hash_;
    bool has_clear_texels_;
    std::shared_ptr<TexelStore> store_;
};

enum class Wrap : std::uint32_t { repeat, clamp, mirror };

/// An image as it is laid on a surface. It multiplies a parameter's constant.
struct Texture {
    std::shared_ptr<const TextureImage> image;
    int channel = 0;           ///< for a number
    bool srgb = false;         ///< alpha never is
    std::uint32_t uv_set = 0;  ///< 0 or 1
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    bool nearest = false;
    glm::mat3x2 transform{1};  ///< times (u, v, 1)
    bool green_down = false;   ///< a normal map as DirectX has them
    /// Whether `transform` also turns the tangents that a mesh brings. A model's were made for its own textures.
    bool turns_given_tangents = false;

    bool operator==(const Texture&) const = default;
};

}  // namespace ibl
