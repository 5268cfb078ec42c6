#pragma once

#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "scene/material.hpp"

namespace ibl {

/// What a device has for textures.
struct TexelRoom {
    std::uint64_t bytes = 0;
    std::uint64_t largest_buffer_bytes = 0;
};

/// An image in the array of texels, whole or reduced.
struct PlacedImage {
    std::shared_ptr<const TextureImage> image;
    glm::ivec2 size;
    bool srgb = false;         ///< how it is read for reducing. One that is used both ways is reduced twice
    bool is_weighted = false;  ///< by its alpha, in reducing
    std::uint64_t first_byte = 0;

    bool is_reduced() const { return size != glm::ivec2(image->width(), image->height()); }
    std::uint64_t bytes() const;
};

/// Where each image in use lies in the one array of texels, which kernels/shared/texture.h describes.
struct TexelLayout {
    std::vector<PlacedImage> images;
    std::map<std::pair<const TextureImage*, bool>, std::size_t> indices;  ///< by image and `Texture::srgb`
    std::uint64_t bytes = 0;
    std::uint64_t page_bytes = 0;  ///< a power of two, or 0 for one plain buffer

    bool is_paged() const { return page_bytes != 0; }
    const PlacedImage& place_of(const Texture& texture) const;
    std::uint32_t first_texel(const Texture& texture) const;

    /// What the array begins with.
    std::vector<std::uint32_t> header() const;

    /// The same for the same images in any order.
    std::uint64_t identity() const;
};

/// While the images do not fit the room, the largest is halved.
TexelLayout lay_out_texels(std::span<const Material> materials, const TexelRoom& room);

}  // namespace ibl
