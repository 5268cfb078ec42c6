#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>

#include <glm/mat3x2.hpp>

#include "core/bulk_vector.hpp"

namespace ibl {

/// What each channel of a texel is.
enum class TexelDepth : std::uint32_t { byte, word, half, single };

/// Four channels a texel, as deep as the file has them. They never change, and lie in one place at a time: on the host
/// at first, and then on the device that last rendered them.
class TextureImage {
public:
    using Reader = std::function<void(std::span<const std::byte> texels)>;
    /// Shows the texels to a reader.
    using Keeper = std::function<void(const Reader& reader)>;

    TextureImage(int width, int height, BulkVector<std::uint8_t> texels, TexelDepth depth = TexelDepth::byte);

    int width() const { return width_; }
    int height() const { return height_; }
    TexelDepth depth() const { return depth_; }
    bool holds_floats() const { return depth_ >= TexelDepth::half; }
    std::size_t bytes() const { return bytes_; }

    void read(const Reader& reader) const;

    /// `keeper` has a copy of the texels, so the one that was kept so far can go.
    void hand_over(Keeper keeper) const;

private:
    int width_;
    int height_;
    TexelDepth depth_;
    std::size_t bytes_;
    mutable std::mutex mutex_;
    mutable Keeper keeper_;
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
