#include "model/gltf_materials.hpp"

#include <algorithm>
#include <cmath>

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

std::uint32_t LookReader::look_of(int material) {
    const auto [entry, is_new] = looks_.try_emplace(material, static_cast<std::uint32_t>(model_.looks.size()));
    if (is_new) {
        model_.looks.push_back(material == -1
                                   ? read_look({})
                                   : read_look(document_.at(document_.content().materials, material, "material")));
    }
    return entry->second;
}

Model::Look LookReader::read_look(const tinygltf::Material& source) {
    const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
    Model::Look look{.name = source.name};
    look.material = {.type = MaterialType::pbr,
                     .color = clamped_color(pbr.baseColorFactor),
                     .emission = clamped_color(source.emissiveFactor),
                     .metallic = clamped_factor(pbr.metallicFactor),
                     .roughness = clamped_factor(pbr.roughnessFactor)};
    look.texturing.normal_scale = clamped_either_sign(source.normalTexture.scale);
    look.texturing.alpha_mode = alpha_mode_of(document_, source.alphaMode);
    look.texturing.alpha = clamped_factor(pbr.baseColorFactor.at(3));
    look.texturing.alpha_cutoff = clamped_either_sign(source.alphaCutoff);
    look.texturing.vertex_colors = true;

    const auto attach = [&](TextureRole role, const auto& use) {
        look.texturing.texture(role) =
            read_texture(use.index, use.texCoord, extension(use.extensions, "KHR_texture_transform"));
    };
    attach(TextureRole::color, pbr.baseColorTexture);
    attach(TextureRole::metallic_roughness, pbr.metallicRoughnessTexture);
    attach(TextureRole::normal, source.normalTexture);
    attach(TextureRole::emission, source.emissiveTexture);
    read_extensions(source.extensions, look);
    return look;
}

void LookReader::read_extensions(const tinygltf::ExtensionMap& extensions, Model::Look& look) {
    const auto read_factor = [&](const tinygltf::Value& owner, const std::string& stem, TextureRole role) {
        const tinygltf::Value& use = member(owner, stem + "Texture");
        look.texturing.texture(role) =
            read_texture(index_in(member(use, "index")), std::max(index_in(member(use, "texCoord")), 0),
                         member(member(use, "extensions"), "KHR_texture_transform"));
        return clamped_factor(number_or(member(owner, stem + "Factor"), 0));
    };
    Material& material = look.material;
    const tinygltf::Value& coat = extension(extensions, "KHR_materials_clearcoat");
    material.clearcoat = read_factor(coat, "clearcoat", TextureRole::clearcoat);
    material.clearcoat_roughness = read_factor(coat, "clearcoatRoughness", TextureRole::clearcoat_roughness);
    material.transmission =
        read_factor(extension(extensions, "KHR_materials_transmission"), "transmission", TextureRole::transmission);

    constexpr float highest_ior = 4;
    const double ior = number_or(member(extension(extensions, "KHR_materials_ior"), "ior"), material.ior);
    material.ior = ior == 0 ? highest_ior : clamped_factor(ior, 1, highest_ior);  // 0 stands for infinity

    const tinygltf::Value& glow = extension(extensions, "KHR_materials_emissive_strength");
    material.emission *= clamped_factor(number_or(member(glow, "emissiveStrength"), 1), 0, limits::largest_radiance);
}

std::optional<Texture> LookReader::read_texture(int index, int uv_set, const tinygltf::Value& transform) {
    if (index == -1) return std::nullopt;
    const tinygltf::Model& content = document_.content();
    const tinygltf::Texture& source = document_.at(content.textures, index, "texture");
    if (transform.Has("texCoord")) uv_set = index_in(transform.Get("texCoord"));
    if (uv_set != 0 && uv_set != 1) {
        document_.warn("textures on other coordinates than TEXCOORD_0 and TEXCOORD_1 are ignored");
        return std::nullopt;
    }
    if (source.source == -1) document_.fail(fmt::format("texture {} has no image that can be read", index));

    Texture texture{
        .image = images_.try_emplace(source.source, static_cast<std::uint32_t>(images_.size())).first->second,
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

void LookReader::decode_images() {
    std::vector<std::string> files(images_.size());
    std::vector<std::string> names(images_.size());
    std::int64_t texels = 0;
    for (const auto& [image, slot] : images_) {
        files[slot] = document_.image_bytes(image);
        names[slot] = document_.image_name(image);
        texels += count_texels(files[slot], names[slot]);
        if (texels > limits::texture_texels) {
            document_.fail(fmt::format("its textures have more than the limit of {} texels", limits::texture_texels));
        }
    }
    model_.images.resize(files.size());
    parallel_for(files.size(), 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) model_.images[i] = decode_texture(files[i], names[i]);
    });
}

}  // namespace ibl::gltf
