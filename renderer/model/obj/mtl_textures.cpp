#include "model/obj/mtl_textures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/gtc/packing.hpp>
#include <glm/vec4.hpp>

#include "ibl/error.hpp"
#include "model/obj/mtl_material.hpp"
#include "model/texture_use.hpp"

namespace ibl {
namespace {

struct Half {
    std::uint16_t bits;
    explicit operator float() const { return glm::unpackHalf1x16(bits); }
};

/// Calls `visit` with every `step`th texel of an image, with 1 for white.
template <class Visit>
void each_texel(const TextureImage& image, std::size_t step, const Visit& visit) {
    for (const TextureImage::Tile& tile : image.tiles()) each_texel(*tile.image, step, visit);
    if (!image.tiles().empty()) return;
    image.read([&](std::span<const std::byte> bytes) {
        const auto visit_as = [&](auto texel, float white) {
            for (std::size_t at = 0; at < bytes.size(); at += step * sizeof texel) {
                std::memcpy(&texel, &bytes[at], sizeof texel);
                visit(glm::vec4(texel[0], texel[1], texel[2], texel[3]) / white);
            }
        };
        if (image.depth() == TexelDepth::single) {
            visit_as(std::array<float, 4>{}, 1);
        } else if (image.depth() == TexelDepth::half) {
            visit_as(std::array<Half, 4>{}, 1);
        } else if (image.depth() == TexelDepth::word) {
            visit_as(std::array<std::uint16_t, 4>{}, 65535);
        } else {
            visit_as(std::array<std::uint8_t, 4>{}, 255);
        }
    });
}

bool uses_its_alpha(const TextureImage& image) {
    bool uses = false;
    each_texel(image, 1, [&](const glm::vec4& texel) { uses |= texel.a < 1; });
    return uses;
}

/// A step for `each_texel` that visits enough to judge by.
std::size_t sampling_step(const TextureImage& image) {
    constexpr std::size_t enough_bytes = 1 << 18;
    return (image.tiles().empty() ? image : *image.tiles().front().image).bytes() / enough_bytes | 1U;
}

/// JPEG leaves a grey image a little tinted.
bool is_grey_image(const TextureImage& image) {
    bool is_grey = true;
    each_texel(image, sampling_step(image), [&](const glm::vec4& texel) {
        is_grey &= std::abs(texel.b - texel.r) + std::abs(texel.b - texel.g) < 0.1F;
    });
    return is_grey;
}

/// Normals point up on the whole. Grey texels have no say: they are heights, or the gaps of an atlas.
bool looks_like_normals(const TextureImage& image) {
    glm::dvec3 sum(0);
    double count = 0;
    each_texel(image, sampling_step(image), [&](const glm::vec4& texel) {
        if (std::abs(texel.b - texel.r) + std::abs(texel.b - texel.g) < 0.1F) return;
        sum += 2.0 * glm::dvec3(texel) - 1.0;
        ++count;
    });
    return sum.z > 0.4 * count && glm::length(glm::dvec2(sum)) < 0.8 * sum.z;
}

/// Normals without their z. Grey with alpha is as likely to be heights, and so is the colour's own image.
bool looks_like_normals_without_z(const Texture& texture, const Material& material) {
    const Texture* color = material.texture("color");
    if (color != nullptr && &color->image->original() == texture.image.get()) return false;
    const Texture whole = used_as("normal", texture, ProfileUse::ignored);
    if (whole.image == texture.image) return false;
    bool is_grey = true;
    each_texel(*texture.image, 1, [&](const glm::vec4& texel) { is_grey &= texel.r == texel.g && texel.r == texel.b; });
    return !is_grey && looks_like_normals(*whole.image);
}

}  // namespace

Material MtlTextures::material(const MtlDefinition& mtl, bool vertex_colors) {
    const bool can_shine = mtl_material(mtl, vertex_colors, true).type() == MaterialType::pbr;
    const std::optional<Found> highlight = can_shine ? optional(mtl, "map_ks") : std::nullopt;
    Material material = mtl_material(mtl, vertex_colors, highlight.has_value());
    multiply(material, "color", required(mtl, "map_kd"));
    multiply(material, "emission", required(mtl, "map_ke"));
    add_relief(material, mtl);
    add_mask(material, mtl);
    add_finish(material, mtl);
    if (highlight) add_highlight(material, mtl, *highlight);
    return material;
}

std::optional<MtlTextures::Found> MtlTextures::required(const MtlDefinition& mtl, const std::string& key) {
    const std::optional<MtlMap> map = mtl.map(key);
    if (!map) return std::nullopt;
    const Companion& file = files_.find(mtl.file().parent_path(), map->name, CompanionKind::image);
    if (!file)
        throw InputError(fmt::format("{}: its texture \"{}\" {}", mtl.place(key), map->name, file.why_missing()));
    const std::shared_ptr<const TextureImage> image = images_.image(file);
    // The options count v from the bottom, and the mesh from the top.
    const glm::vec2 offset(map->offset.x, 1 - map->scale.y - map->offset.y);
    if (!std::isfinite(offset.y)) throw InputError(mtl.place(key) + ": a texture's -o or -s is too large");
    const Wrap wrap = map->clamp ? Wrap::clamp : Wrap::repeat;
    return Found{*map,
                 {.image = image,
                  .wrap_u = wrap,
                  .wrap_v = wrap,
                  .transform = glm::mat3x2(glm::vec2(map->scale.x, 0), glm::vec2(0, map->scale.y), offset)}};
}

std::optional<MtlTextures::Found> MtlTextures::optional(const MtlDefinition& mtl, const std::string& key) {
    bool is_refused = false;
    try {
        const std::optional<MtlMap> map = mtl.map(key);
        is_refused = map && files_.find(mtl.file().parent_path(), map->name, CompanionKind::image).is_refused;
        return required(mtl, key);
    } catch (const InputError& error) {
        if (is_refused) throw;
        warn_(fmt::format("{}; {} is left out", error.what(), key));
        return std::nullopt;
    }
}

/// Exporters write 0, or nothing, beside a map that is meant to be seen as it is.
void MtlTextures::multiply(Material& material, Parameter parameter, const std::optional<Found>& map, int channel) {
    if (!map) return;
    const bool is_color = parameter->kind == ParameterKind::color;
    Color factor = is_color ? material.color(parameter) : Color(material.number(parameter));
    if (factor == Color(0)) factor = Color(1);
    const auto most = static_cast<float>(parameter->high);
    for (int c = 0; c < 3; ++c) factor[c] = std::clamp(factor[c] * map->options.gain, 0.0F, most);
    Texture texture = map->texture;
    texture.srgb = map->options.srgb.value_or(is_color && !texture.image->holds_floats());
    texture.channel = is_color ? 0 : map->options.channel.value_or(channel);
    // The hash lacks a model's encodings, and stored renders took such floats for sRGB. A second entry moves it.
    if (is_color && !map->options.srgb && !texture.srgb &&
        std::ranges::count(images_.model().images, texture.image) == 1)
        images_.model().images.push_back(texture.image);
    const ProfileUse profile = map->options.srgb ? ProfileUse::ignored : ProfileUse::followed;
    material.set(parameter, factor).set_texture(parameter, used_as(parameter, texture, profile, images_.model()));
}

void MtlTextures::add_relief(Material& material, const MtlDefinition& mtl) {
    constexpr float strongest = 100;
    std::optional<Found> normals = required(mtl, "norm");
    if (!normals) normals = optional(mtl, "map_kn");
    // The format means heights by it, but Blender and most scanners put a normal map there.
    if (const auto bump = optional(mtl, mtl.has("map_bump") ? "map_bump" : "bump")) {
        if (!looks_like_normals(*bump->texture.image) && !looks_like_normals_without_z(bump->texture, material)) {
            const float strength =
                std::clamp(bump->options.bump_multiplier * bump->options.gain, -strongest, strongest);
            material.set("bump", 1).set("bump_height", material.number("bump_height") * strength);
            material.set_texture("bump", as_texture_of("bump", bump->texture, bump->options.channel.value_or(0)));
        } else if (!normals) {
            normals = bump;
        }
    }
    // Some put a normal map there too.
    if (const auto heights = optional(mtl, mtl.has("map_disp") ? "map_disp" : "disp");
        heights && !looks_like_normals(*heights->texture.image)) {
        const float strength = std::clamp(heights->options.bump_multiplier * heights->options.gain, -1e6F, 1e6F);
        material.set("displacement", 1).set("displacement_height", material.number("displacement_height") * strength);
        material.set_texture("displacement",
                             as_texture_of("displacement", heights->texture, heights->options.channel.value_or(0)));
    }
    if (!normals) return;
    material.set("normal", std::clamp(normals->options.bump_multiplier, 0.0F, strongest));
    material.set_texture("normal", used_as("normal", normals->texture, ProfileUse::ignored, images_.model()));
}

void MtlTextures::add_mask(Material& material, const MtlDefinition& mtl) {
    constexpr int alpha_channel = 3;
    const std::optional<Found> mask = optional(mtl, "map_d");
    if (mask || material.number("alpha") < 1) cut_out_by_color(material, AlphaMode::blend);
    if (!mask) return;
    const Texture* color = material.texture("color");
    if (color != nullptr && &color->image->original() == mask->texture.image.get() && !mask->options.channel) return;
    const auto [known, is_new] = mask_channels_.try_emplace(mask->texture.image.get());
    if (is_new) known->second = uses_its_alpha(*known->first) ? alpha_channel : 0;
    multiply(material, "alpha", mask, known->second);
}

void MtlTextures::add_highlight(Material& material, const MtlDefinition& mtl, const Found& map) {
    if (is_mtl_mirror(mtl)) return multiply(material, "color", map);
    if (!map.options.channel && !is_grey_image(*map.texture.image)) return multiply(material, "specular_color", map);
    // Blender's is a number, and a half is the usual highlight. The format's is a colour.
    const bool is_level = is_from_blender(mtl);
    Texture texture = map.texture;
    texture.srgb = map.options.srgb.value_or(!is_level);
    texture.channel = map.options.channel.value_or(0);
    constexpr float strongest = 100;
    material.set("specular", std::clamp(map.options.gain * (is_level ? 2.0F : 1.0F), 0.0F, strongest));
    material.set_texture("specular", texture);
}

void MtlTextures::add_finish(Material& material, const MtlDefinition& mtl) {
    const auto attach = [&](Parameter parameter, const std::string& key, const std::string& factor, int channel = 0) {
        if ((parameter->types & types::of(material.type())) == 0 || material.texture(parameter) != nullptr) return;
        const std::optional<Found> map = optional(mtl, key);
        if (map && !mtl.has(factor)) material.set(parameter, 1);
        multiply(material, parameter, map, channel);
    };
    attach("roughness", "map_pr", "pr");
    attach("metallic", "map_pm", "pm");
    attach("roughness", "map_orm", "pr", 1);
    attach("metallic", "map_orm", "pm", 2);
    attach("roughness", "map_rma", "pr", 0);
    attach("metallic", "map_rma", "pm", 1);
    attach("clearcoat", "map_pc", "pc");
    attach("clearcoat_roughness", "map_pcr", "pcr");
    attach("sheen_color", "map_ps", "ps");
    if (!is_from_blender(mtl)) return;
    attach("roughness", "map_ns", "pr");
    attach("metallic", mtl.has("map_refl") ? "map_refl" : "refl", "pm");
}

}  // namespace ibl
