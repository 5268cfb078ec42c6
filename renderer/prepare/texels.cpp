#include "prepare/texels.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <queue>
#include <set>
#include <unordered_map>

#include "core/color.hpp"
#include "core/hash.hpp"
#include "ibl/error.hpp"
#include "scene/alpha_weighting.hpp"
#include "shared/texture.h"

namespace ibl {
namespace {

constexpr std::uint64_t texel_word_bytes = sizeof(std::uint32_t);
constexpr std::uint64_t texel_block_bytes = texel_word_bytes * kernel::TEXEL_BLOCK_WORDS;
constexpr std::uint64_t srgb_table_bytes = sizeof(float) * kernel::SRGB_LEVELS;
constexpr std::uint64_t paged_header_bytes = srgb_table_bytes + texel_block_bytes;
constexpr std::uint64_t last_first_texel = std::numeric_limits<std::uint32_t>::max();

std::uint64_t aligned_bytes(std::uint64_t bytes, std::uint64_t unit) { return (bytes + unit - 1) / unit * unit; }

struct UsedImage {
    PlacedImage placed;
    std::set<bool> as_srgb;

    /// With the most padding that it can get.
    std::uint64_t bytes() const {
        return aligned_bytes(placed.bytes(), texel_block_bytes) * (placed.is_reduced() ? as_srgb.size() : 1);
    }
};

std::vector<UsedImage> images_in_use(std::span<const Material> materials) {
    std::vector<UsedImage> used;
    std::unordered_map<const TextureImage*, std::size_t> indices;
    const auto use = [&](const std::shared_ptr<const TextureImage>& image, bool srgb, bool is_weighted) {
        const auto [found, is_new] = indices.emplace(image.get(), used.size());
        if (is_new) used.push_back({{image, {image->width(), image->height()}}, {}});
        used[found->second].as_srgb.insert(srgb);
        used[found->second].placed.is_weighted |= is_weighted;
    };
    for (const Material& material : materials) {
        for (const Material::Textured& textured : material.textures()) {
            const Texture& texture = textured.texture;
            const bool is_weighted =
                is_weighted_by_alpha(material, textured) && !texture.image->meaning().is_premultiplied;
            use(texture.image, texture.srgb, is_weighted);
            for (const TextureImage::Tile& tile : texture.image->tiles()) use(tile.image, texture.srgb, is_weighted);
        }
    }
    return used;
}

void halve_until_within(std::uint64_t room, std::span<UsedImage> used) {
    std::uint64_t total = paged_header_bytes;
    std::priority_queue<std::pair<std::uint64_t, std::size_t>> by_size;
    for (std::size_t i = 0; i < used.size(); ++i) {
        total += used[i].bytes();
        by_size.emplace(used[i].placed.bytes(), i);
    }
    while (total > room) {
        if (by_size.empty()) throw DeviceError("the scene has more textures than the device's memory can hold");
        const std::size_t index = by_size.top().second;
        by_size.pop();
        UsedImage& largest = used[index];
        total -= largest.bytes();
        largest.placed.size = (largest.placed.size + 1) / 2;
        total += largest.bytes();
        if (largest.placed.size != glm::ivec2(1)) by_size.emplace(largest.placed.bytes(), index);
    }
}

void place_images(TexelLayout& layout) {
    layout.bytes = layout.is_paged() ? paged_header_bytes : srgb_table_bytes;
    for (PlacedImage& placed : layout.images) {
        // A deep texel is read as one vector, which must be aligned.
        const std::uint64_t plain_unit = placed.image->depth() == TexelDepth::byte ? texel_word_bytes : 16;
        placed.first_byte = aligned_bytes(layout.bytes, layout.is_paged() ? texel_block_bytes : plain_unit);
        layout.bytes = placed.first_byte + placed.bytes();
    }
}

}  // namespace

std::uint64_t PlacedImage::bytes() const { return std::uint64_t{texel_bytes(image->depth())} * size.x * size.y; }

const PlacedImage& TexelLayout::place_of(const Texture& texture) const {
    return images[indices.at({texture.image.get(), texture.srgb})];
}

std::uint32_t TexelLayout::first_texel(const Texture& texture) const {
    const std::uint64_t unit = is_paged() ? texel_block_bytes : texel_word_bytes;
    return static_cast<std::uint32_t>(place_of(texture).first_byte / unit);
}

std::vector<std::uint32_t> TexelLayout::header() const {
    std::vector<std::uint32_t> words(kernel::SRGB_LEVELS);
    for (std::size_t level = 0; level < words.size(); ++level)
        words[level] = std::bit_cast<std::uint32_t>(srgb_to_linear(static_cast<float>(level) / 255));
    if (is_paged()) words.push_back(std::countr_zero(page_bytes / texel_word_bytes));
    return words;
}

std::uint64_t TexelLayout::identity() const {
    std::uint64_t sum = page_bytes;
    for (const auto& [use, index] : indices) {
        const glm::ivec2 size = images[index].size;
        const bool is_weighted = images[index].is_reduced() && images[index].is_weighted;
        sum += Hasher().add_value(use.first).add_each(use.second ? 1 : 0, is_weighted ? 1 : 0, size.x, size.y).value();
    }
    return sum;
}

TexelLayout lay_out_texels(std::span<const Material> materials, const TexelRoom& room) {
    const std::uint64_t page_bytes = std::bit_floor(room.largest_buffer_bytes);
    std::vector<UsedImage> used = images_in_use(materials);
    halve_until_within(std::min({room.bytes, kernel::TEXEL_PAGES * page_bytes, last_first_texel * texel_block_bytes}),
                       used);
    TexelLayout layout;
    for (const auto& [placed, as_srgb] : used) {
        for (const bool srgb : as_srgb) {
            if (placed.is_reduced() || srgb == *as_srgb.begin())
                layout.images.push_back({placed.image, placed.size, srgb, placed.is_weighted});
            layout.indices[{placed.image.get(), srgb}] = layout.images.size() - 1;
        }
    }
    place_images(layout);
    if (layout.bytes > std::min(room.largest_buffer_bytes, last_first_texel * texel_word_bytes)) {
        layout.page_bytes = page_bytes;
        place_images(layout);
    }
    return layout;
}

}  // namespace ibl
