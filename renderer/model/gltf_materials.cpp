#include "model/gltf_materials.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include <fmt/core.h>

#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "model/texture_file.hpp"

namespace ibl::gltf {
namespace {

float clamped_factor(double value, double low = 0, double high = 1) {
    return static_cast<float>(std::clamp(value, low, high));
}

float clamped_either_sign(double value) {
    return clamped_factor(value, -limits::largest_length, limits::largest_length);
}

/// Black for an empty list.
Color clamped_color(const std::vector<double>& channels) {
    if (channels.size() < 3) return Color(0);
    return {clamped_factor(channels[0]), clamped_factor(channels[1]), clamped_factor(channels[2])};
}

glm::vec2 pair_or(const tinygltf::Value& list, float fallback) {
    if (list.ArrayLen() != 2) return glm::vec2(fallback);
    return {clamped_either_sign(number_or(list.Get(0), fallback)),
            clamped_either_sign(number_or(list.Get(1), fallback))};
}

/// Scales, rotates and then moves. The rotation is anticlockwise as the image is seen, where v points down.
glm::mat3x2 uv_transform(const tinygltf::Value& transform) {
    const double angle = number_or(member(transform, "rotation"), 0);
    const glm::vec2 scale = pair_or(member(transform, "scale"), 1);
    return {scale.x * glm::vec2(std::cos(angle), -std::sin(angle)),
            scale.y * glm::vec2(std::sin(angle), std::cos(angle)), pair_or(member(transform, "offset"), 0)};
}

/// The WebP one if there is one, and else the one of core glTF, which is also a Basis texture's fallback.
int image_of(const GltfDocument& document, const tinygltf::Texture& texture, int index) {
    const int webp = index_in(member(extension(texture.extensions, "EXT_texture_webp"), "source"));
    if (webp != -1) return webp;
    if (texture.source != -1) return texture.source;
    if (!texture.extensions.contains("KHR_texture_basisu"))
        document.fail(fmt::format("texture {} has no image that can be read", index));
    document.fail(
        fmt::format("texture {} is only in Basis Universal (KHR_texture_basisu), which is not read; convert the model "
                    "with `gltf-transform ktxdecompress IN.glb OUT.glb`",
                    index));
}

Wrap wrap_of(int mode) {
    if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
    return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

AlphaMode alpha_mode_of(const GltfDocument& document, const std::string& name) {
    if (name == "MASK") return AlphaMode::mask;
    if (name == "BLEND") return AlphaMode::blend;
    if (name != "OPAQUE") document.fail(fmt::format("the alphaMode {} is not OPAQUE, MASK or BLEND", in_quotes(name)));
    return AlphaMode::opaque;
}

}  // namespace

std::uint32_t MaterialTranslator::index_of(int material) {
    const auto [entry, is_new] = indices_.try_emplace(material, static_cast<std::uint32_t>(used_.size()));
    if (is_new) used_.push_back(material);
    return entry->second;
}

void MaterialTranslator::add_to_model() {
    const tinygltf::Material standard;
    const auto source_of = [&](int index) -> const tinygltf::Material& {
        return index == -1 ? standard : document_.at(document_.content().materials, index, "material");
    };
    // The first reading only finds the images, so that all cores can decode them.
    for (const int index : used_) translate(source_of(index));
    decode_images();
    for (const int index : used_) model_.materials.push_back({source_of(index).name, translate(source_of(index))});
}

Material MaterialTranslator::translate(const tinygltf::Material& source) {
    const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
    Material material(MaterialType::pbr);
    material.set("color", clamped_color(pbr.baseColorFactor))
        .set("emission", clamped_color(source.emissiveFactor))
        .set("metallic", clamped_factor(pbr.metallicFactor))
        .set("roughness", clamped_factor(pbr.roughnessFactor))
        .set("normal", clamped_either_sign(source.normalTexture.scale))
        .set("alpha", clamped_factor(pbr.baseColorFactor.at(3)))
        .set("alpha_cutoff", clamped_either_sign(source.alphaCutoff))
        .set("single_sided", source.doubleSided ? 0 : 1)
        .set("vertex_colors", 1);

    const auto attach = [&](Parameter parameter, const auto& use, int channel) {
        const tinygltf::Value& transform = extension(use.extensions, "KHR_texture_transform");
        material.set_texture(parameter,
                             as_texture_of(parameter, read_texture(use.index, use.texCoord, transform), channel));
    };
    attach("color", pbr.baseColorTexture, 0);
    attach("roughness", pbr.metallicRoughnessTexture, 1);
    attach("metallic", pbr.metallicRoughnessTexture, 2);
    attach("normal", source.normalTexture, 0);
    attach("emission", source.emissiveTexture, 0);
    cut_out_by_color(material, alpha_mode_of(document_, source.alphaMode));
    read_extensions(source.extensions, material);
    return material;
}

void MaterialTranslator::read_extensions(const tinygltf::ExtensionMap& extensions, Material& material) {
    for (const ParameterRow& row : parameter_table) {
        if (row.gltf.extension.empty()) continue;
        const tinygltf::Value& owner = extension(extensions, fmt::format("KHR_materials_{}", row.gltf.extension));
        const double factor = number_or(member(owner, std::string(row.gltf.factor)), row.gltf.initial);
        material.set(row, clamped_factor(factor, row.low, row.high));
        const tinygltf::Value& use = member(owner, std::string(row.gltf.texture));
        const std::optional<Texture> texture =
            read_texture(index_in(member(use, "index")), std::max(index_in(member(use, "texCoord")), 0),
                         member(member(use, "extensions"), "KHR_texture_transform"));
        material.set_texture(row, as_texture_of(row, texture, row.gltf.channel));
    }

    constexpr float highest_ior = 4;
    const double ior = number_or(member(extension(extensions, "KHR_materials_ior"), "ior"), material.number("ior"));
    material.set("ior", ior == 0 ? highest_ior : clamped_factor(ior, 1, highest_ior));  // 0 stands for infinity

    const tinygltf::Value& glow = extension(extensions, "KHR_materials_emissive_strength");
    const float strength = clamped_factor(number_or(member(glow, "emissiveStrength"), 1), 0, limits::largest_radiance);
    material.set("emission", material.color("emission") * strength);
}

std::optional<Texture> MaterialTranslator::read_texture(int index, int uv_set, const tinygltf::Value& transform) {
    if (index == -1) return std::nullopt;
    const tinygltf::Model& content = document_.content();
    const tinygltf::Texture& source = document_.at(content.textures, index, "texture");
    if (transform.Has("texCoord")) uv_set = index_in(transform.Get("texCoord"));
    if (uv_set != 0 && uv_set != 1) {
        document_.warn("textures on other coordinates than TEXCOORD_0 and TEXCOORD_1 are ignored");
        return std::nullopt;
    }

    const std::size_t slot = images_.try_emplace(image_of(document_, source, index), images_.size()).first->second;
    Texture texture{.image = slot < model_.images.size() ? model_.images[slot] : nullptr,
                    .uv_set = static_cast<std::uint32_t>(uv_set),
                    .transform = uv_transform(transform)};
    if (source.sampler != -1) {
        const tinygltf::Sampler& sampler = document_.at(content.samplers, source.sampler, "sampler");
        texture.wrap_u = wrap_of(sampler.wrapS);
        texture.wrap_v = wrap_of(sampler.wrapT);
        texture.nearest = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
    }
    return texture;
}

void MaterialTranslator::decode_images() {
    std::vector<int> sources(images_.size());
    std::int64_t texels = 0;
    for (const auto& [image, slot] : images_) {
        sources[slot] = image;
        texels += count_texels(document_.image_bytes(image), document_.image_name(image));
        if (texels > limits::texture_texels) {
            document_.fail(fmt::format("its textures have more than the limit of {} texels", limits::texture_texels));
        }
    }
    // Each is fetched again, since all of them encoded may take as much memory as decoded.
    model_.images.resize(sources.size());
    std::mutex fetching;
    parallel_for(sources.size(), 1, [&](std::size_t slot, std::size_t /*end*/) {
        std::unique_lock lock(fetching);
        const auto bytes = document_.image_bytes(sources[slot]);
        lock.unlock();
        model_.images[slot] = decode_texture(bytes, document_.image_name(sources[slot]));
    });
}

}  // namespace ibl::gltf
