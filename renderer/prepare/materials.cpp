#include "prepare/materials.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include <glm/matrix.hpp>

#include "core/hash.hpp"
#include "scene/alpha_weighting.hpp"
#include "scene/material_traits.hpp"
#include "shared/material.h"

namespace ibl {
namespace {

static_assert(static_cast<int>(Wrap::mirror) == kernel::WRAP_MIRROR &&
              static_cast<int>(AlphaMode::blend) == kernel::ALPHA_BLEND);

constexpr bool places_are_sound() {
    std::array<int, material_floats> uses{};
    ++uses[kernel::PLACE_OF_KIND];
    ++uses[kernel::PLACE_OF_TEXTURES];
    for (const ParameterRow& row : parameter_table) {
        for (int i = 0; i < width_of(row); ++i) ++uses[row.place + i];
        if (row.place % 4 + width_of(row) > 4) return false;
    }
    return std::ranges::max(uses) == 1;
}
static_assert(places_are_sound(), "parameters must not share a place, and a colour must lie within one row of four");

static_assert(static_cast<int>(TexelDepth::word) == kernel::DEPTH_WORD &&
              static_cast<int>(TexelDepth::half) == kernel::DEPTH_HALF);

/// Keeps the product of a channel and its constant within the parameter's range, where it could leave it.
void limit_channels(const Material& material, const Material::Textured& textured, kernel::Texture& lookup) {
    const auto& [parameter, texture] = textured;
    if (!takes_constant(parameter.row())) return;
    // Glass that is rough anywhere is rough everywhere; see `kind_of`.
    const bool is_rough_glass =
        kind_of(material) == kernel::MATERIAL_ROUGH_GLASS && parameter == Parameter("roughness");
    const auto low = is_rough_glass ? LEAST_ROUGH : static_cast<float>(parameter->low);
    const auto high = static_cast<float>(parameter->high);
    for (int i = 0; i < width_of(parameter.row()); ++i) {
        const float constant = material.floats(parameter)[i];
        if (constant <= 0) continue;
        lookup.lowest[texture.channel + i] = low / constant;
        if (constant > high || texture.image->holds_floats()) lookup.highest[texture.channel + i] = high / constant;
    }
}

kernel::Texture lookup_of(const Material& material, const Material::Textured& textured, const TexelLayout& texels) {
    const auto& [parameter, texture] = textured;
    const glm::mat2x3 rows = glm::transpose(texture.transform);
    kernel::Texture lookup{.to_u = {rows[0], 0},
                           .to_v = {rows[1], 0},
                           .lowest = glm::vec4(std::numeric_limits<float>::lowest()),
                           .highest = glm::vec4(std::numeric_limits<float>::max()),
                           .places = {-1, -1, -1, -1},
                           .first_texel = texels.first_texel(texture),
                           .width = texels.place_of(texture).size.x,
                           .height = texels.place_of(texture).size.y,
                           .uv_set = static_cast<int>(texture.uv_set),
                           .wrap_u = static_cast<int>(texture.wrap_u),
                           .wrap_v = static_cast<int>(texture.wrap_v),
                           .flags = (texture.srgb ? kernel::TEXTURE_SRGB : 0) |
                                    (texture.nearest ? kernel::TEXTURE_NEAREST : 0) |
                                    (parameter->on_demand ? kernel::TEXTURE_ON_DEMAND : 0),
                           .depth = static_cast<int>(texture.image->depth())};
    if (is_weighted_by_alpha(material, textured))
        lookup.flags |=
            texture.image->meaning().is_premultiplied ? kernel::TEXTURE_PREMULTIPLIED : kernel::TEXTURE_WEIGHTED;
    limit_channels(material, textured, lookup);
    for (int i = 0; i < width_of(parameter.row()); ++i) lookup.places[texture.channel + i] = parameter->place + i;
    if (parameter->kind == ParameterKind::normal) {
        std::ranges::fill(lookup.places, parameter->place);  // a lookup of its own
        lookup.flags |= (texture.green_down ? kernel::TEXTURE_GREEN_DOWN : 0) |
                        (texture.turns_given_tangents ? kernel::TEXTURE_TURNS_GIVEN_TANGENTS : 0);
    }
    return lookup;
}

/// Lets `lookup` serve the channels of `other` too, if that is all that they differ in.
bool absorb(kernel::Texture& lookup, kernel::Texture other) {
    kernel::Texture both = lookup;
    for (int channel = 0; channel < 4; ++channel) {
        if (std::min(lookup.places[channel], other.places[channel]) >= 0) return false;
        both.places[channel] = other.places[channel] = std::max(lookup.places[channel], other.places[channel]);
    }
    both.lowest = other.lowest = glm::max(lookup.lowest, other.lowest);
    both.highest = other.highest = glm::min(lookup.highest, other.highest);
    using Words = std::array<std::uint32_t, sizeof(kernel::Texture) / 4>;
    if (std::bit_cast<Words>(both) != std::bit_cast<Words>(other)) return false;
    lookup = both;
    return true;
}

/// Appends a lookup for each tile. That at `index` is left with one texel, for where there is no tile.
void add_tile_lookups(const Material::Textured& textured, std::size_t index, const TexelLayout& texels,
                      BulkVector<kernel::Texture>& all) {
    const std::span<const TextureImage::Tile> tiles = textured.texture.image->tiles();
    if (tiles.empty()) return;
    const std::size_t first = all.size();
    for (const auto& [square, image] : tiles) {
        const Texture alone{.image = image, .srgb = textured.texture.srgb};
        kernel::Texture tile = all[index];
        tile.first_texel = texels.first_texel(alone);
        tile.width = texels.place_of(alone).size.x;
        tile.height = texels.place_of(alone).size.y;
        tile.wrap_u = tile.wrap_v = kernel::WRAP_CLAMP;
        tile.depth = static_cast<int>(image->depth());
        tile.column = square.x;
        tile.row = square.y;
        all.push_back(tile);
    }
    kernel::Texture& whole = all[index];
    whole.tiles = static_cast<int>(tiles.size());
    whole.first_tile = static_cast<int>(first - index);
    whole.width = whole.height = 1;
    if (textured.parameter->kind == ParameterKind::normal) whole.lowest = glm::vec4(0.5F, 0.5F, 1, 0);
}

/// Those that are read at every hit come first. Returns the index of the first, or -1.
int add_lookups(const Material& material, int floats, const TexelLayout& texels, BulkVector<kernel::Texture>& all) {
    const std::size_t first = all.size();
    std::vector<const Material::Textured*> sources;
    for (const bool on_demand : {false, true}) {
        for (const Material::Textured& textured : material.textures()) {
            if (textured.parameter->on_demand != on_demand || textured.parameter->place >= floats) continue;
            const kernel::Texture lookup = lookup_of(material, textured, texels);
            if (std::ranges::none_of(std::span(all).subspan(first),
                                     [&](kernel::Texture& earlier) { return absorb(earlier, lookup); })) {
                all.push_back(lookup);
                sources.push_back(&textured);
            }
        }
    }
    if (all.size() == first) return -1;
    all.back().flags |= kernel::TEXTURE_LAST;
    for (std::size_t i = 0; i < sources.size(); ++i) add_tile_lookups(*sources[i], first + i, texels, all);
    return static_cast<int>(first);
}

}  // namespace

std::uint64_t inputs_of_materials(std::span<const Material> materials) {
    Hasher hasher;
    for (const Material& material : materials) hasher.add_value(material.identity());
    return hasher.value();
}

PreparedMaterials prepare_materials(std::span<const Material> materials, int rows_each, const TexelLayout& texels) {
    PreparedMaterials prepared;
    prepared.rows.reserve(materials.size() * rows_each);
    for (const Material& material : materials) {
        Material::Values values = material.values();
        if (material.number("solid") != 0) values[Parameter("single_sided")->place] = 0;  // its back is its inside
        values[kernel::PLACE_OF_KIND] = std::bit_cast<float>(kind_of(material));
        values[kernel::PLACE_OF_TEXTURES] =
            std::bit_cast<float>(add_lookups(material, 4 * rows_each, texels, prepared.textures));
        for (int place = 0; place < 4 * rows_each; place += 4)
            prepared.rows.emplace_back(values[place], values[place + 1], values[place + 2], values[place + 3]);
    }
    return prepared;
}

}  // namespace ibl
