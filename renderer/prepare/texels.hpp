#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "scene/material.hpp"

namespace ibl {

/// Where each image in use lies in the one array of texels, after the table of sRGB.
struct TexelLayout {
    std::vector<std::shared_ptr<const TextureImage>> images;
    std::unordered_map<const TextureImage*, std::uint32_t> first_texels;  ///< in words of four bytes
    std::size_t bytes = 0;

    /// The same for the same images in any order.
    std::uint64_t identity() const;
};

TexelLayout lay_out_texels(std::span<const Material> materials);

/// What the array begins with.
std::vector<float> srgb_table();

}  // namespace ibl
