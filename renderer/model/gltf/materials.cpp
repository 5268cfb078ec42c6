#include "model/gltf/materials.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include <fmt/format.h>

#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "model/gltf/volume.hpp"
#include "model/texture_file.hpp"
#include "model/texture_use.hpp"

namespace ibl::gltf {
namespace {

/// For glTF's ior of 0, which stands for infinity: it reflects all light.
constexpr float endless_ior = 1e6F;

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

/// A factor that is a number, or for a colour a list.
Color factor_of(const ParameterRow& row, const tinygltf::Value& value, double fallback) {
    const bool is_list = row.kind == ParameterKind::color && value.ArrayLen() >= 3;
    const bool is_angle = row.gltf.unit != 1;
    Color factor(0);
    for (int i = 0; i < width_of(row); ++i) {
        const double number = number_or(is_list ? value.Get(i) : value, fallback) * row.gltf.unit;
        factor[i] =
            clamped_factor(is_angle && std::isfinite(number) ? std::fmod(number, 360) : number, row.low, row.high);
    }
    return factor;
}

/// What rows of the table cannot say of their extensions.
void read_texture_ranges(const tinygltf::ExtensionMap& extensions, Material& material) {
    if (material.texture("clearcoat_normal") != nullptr) {
        const tinygltf::Value& use = member(extension(extensions, "KHR_materials_clearcoat"), "clearcoatNormalTexture");
        material.set("clearcoat_normal", clamped_either_sign(number_or(member(use, "scale"), 1)));
    }
    if (material.texture("iridescence_thickness") != nullptr) {
        const Parameter least("iridescence_least_thickness");
        const tinygltf::Value& film = extension(extensions, "KHR_materials_iridescence");
        material.set(least, factor_of(least.row(), member(film, "iridescenceThicknessMinimum"), 100));
    }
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
    for (const int index : used_) {
        const Material stored = translate(source_of(index));
        Material material = stored;
        for (const auto& [parameter, texture] : stored.textures())
            material.set_texture(parameter, used_as(parameter, texture, ProfileUse::ignored, model_));
        model_.materials.push_back({source_of(index).name, std::move(material)});
    }
}

Material MaterialTranslator::translate(const tinygltf::Material& source) {
    const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
    const bool is_unlit = source.extensions.contains("KHR_materials_unlit");
    const bool has_glossiness = !is_unlit && source.extensions.contains("KHR_materials_pbrSpecularGlossiness");
    Material material(is_unlit ? MaterialType::unlit : MaterialType::pbr);
    material.set("color", clamped_color(pbr.baseColorFactor))
        .set("emission", is_unlit ? Color(0) : clamped_color(source.emissiveFactor))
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
    if (!has_glossiness) attach("color", pbr.baseColorTexture, 0);
    if (!has_glossiness && !is_unlit) {
        attach("roughness", pbr.metallicRoughnessTexture, 1);
        attach("metallic", pbr.metallicRoughnessTexture, 2);
    }
    if (!is_unlit) {
        attach("normal", source.normalTexture, 0);
        attach("emission", source.emissiveTexture, 0);
        // The factor alone would make it glow white all over.
        if (const int glow = source.emissiveTexture.index;
            glow != -1 && document_.lacks_image(
                              image_of(document_, document_.at(document_.content().textures, glow, "texture"), glow)))
            material.set("emission", 0);
        read_extensions(source.extensions, material);
        read_volume(source.extensions, material);
        read_scatter(source.extensions, material);
    }
    if (has_glossiness)
        read_specular_glossiness(extension(source.extensions, "KHR_materials_pbrSpecularGlossiness"), material);
    cut_out_by_color(material, alpha_mode_of(document_, source.alphaMode));
    return material;
}

void MaterialTranslator::read_extensions(const tinygltf::ExtensionMap& extensions, Material& material) {
    for (const ParameterRow& row : parameter_table) {
        if (row.gltf.extension.empty()) continue;
        const tinygltf::Value& owner = extension(extensions, fmt::format("KHR_materials_{}", row.gltf.extension));
        material.set(row, factor_of(row, member(owner, row.gltf.factor), row.gltf.initial));
        attach_texture(row, member(owner, row.gltf.texture), row.gltf.channel, material);
    }
    read_texture_ranges(extensions, material);

    const double ior = number_or(member(extension(extensions, "KHR_materials_ior"), "ior"), material.number("ior"));
    material.set("ior", ior == 0 ? endless_ior : clamped_factor(ior, 1, endless_ior));

    const tinygltf::Value& glow = extension(extensions, "KHR_materials_emissive_strength");
    const float strength = clamped_factor(number_or(member(glow, "emissiveStrength"), 1), 0, limits::largest_radiance);
    material.set("emission", material.color("emission") * strength);
}

/// KHR_materials_scatter is a draft. Under its earlier name it has no strength, and its colour is black by default.
void MaterialTranslator::read_scatter(const tinygltf::ExtensionMap& extensions, Material& material) {
    const bool is_earlier = !extensions.contains("KHR_materials_scatter");
    const tinygltf::Value& owner =
        extension(extensions, is_earlier ? "KHR_materials_volume_scatter" : "KHR_materials_scatter");
    if (!owner.IsObject()) return;
    const Color color =
        factor_of(Parameter("color").row(),
                  member(owner, owner.Has("multiscatterColor") ? "multiscatterColor" : "multiscatterColorFactor"),
                  is_earlier ? 0 : 1);
    const float strength = clamped_factor(number_or(member(owner, "scatterStrengthFactor"), is_earlier ? 1 : 0));
    const float anisotropy = clamped_factor(number_or(member(owner, "scatterAnisotropy"), 0), -1, 1);
    if (owner.Has("scatterStrengthTexture"))
        document_.warn("scatterStrengthTexture is ignored, and its factor holds everywhere");
    if (material.number("solid") != 0) {
        material.set("scatter_color", color * strength).set("scatter_anisotropy", anisotropy);
        return attach_texture("scatter_color", member(owner, "multiscatterColorTexture"), 0, material);
    }
    if (is_earlier || strength * material.number("transmission") == 0) return;
    // A thin wall turns that share of its transmission into diffuse light, on both sides.
    const float scattered = strength * material.number("transmission");
    const float forwards = scattered * (1 + anisotropy) / 2;
    const float diffuse = 1 - material.number("transmission") + scattered;
    const Color backwards = (diffuse - scattered) * material.color("color") + (scattered - forwards) * color;
    material.set("transmission", 1 - diffuse)
        .set("diffuse_transmission", forwards / diffuse)
        .set("diffuse_transmission_color", color);
    if (diffuse > forwards)
        material.set("color", glm::mix(material.color("color"), backwards / (diffuse - forwards), diffuse));
    attach_texture("diffuse_transmission_color", member(owner, "multiscatterColorTexture"), 0, material);
}

/// A dielectric whose f0 is the specular colour, as KHR_materials_specular converts it.
void MaterialTranslator::read_specular_glossiness(const tinygltf::Value& owner, Material& material) {
    const tinygltf::Value& diffuse = member(owner, "diffuseFactor");
    constexpr Parameter color("color");
    material.set("color", factor_of(color.row(), diffuse, 1))
        .set("alpha", diffuse.ArrayLen() == 4 ? clamped_factor(number_or(diffuse.Get(3), 1)) : 1)
        .set("specular_color", factor_of(color.row(), member(owner, "specularFactor"), 1))
        .set("metallic", 0)
        .set("ior", endless_ior);
    attach_texture("color", member(owner, "diffuseTexture"), 0, material);
    attach_texture("specular_color", member(owner, "specularGlossinessTexture"), 0, material);
    attach_texture("glossiness", member(owner, "specularGlossinessTexture"), 3, material);

    const float glossiness = clamped_factor(number_or(member(owner, "glossinessFactor"), 1));
    const bool is_textured = material.texture("glossiness") != nullptr;
    material.set("roughness", is_textured ? 1 : 1 - glossiness).set("glossiness", is_textured ? glossiness : 0);
}

void MaterialTranslator::attach_texture(Parameter parameter, const tinygltf::Value& use, int channel,
                                        Material& material) {
    const std::optional<Texture> texture =
        read_texture(index_in(member(use, "index")), std::max(index_in(member(use, "texCoord")), 0),
                     member(member(use, "extensions"), "KHR_texture_transform"));
    material.set_texture(parameter, as_texture_of(parameter, texture, channel));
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

    const int image = image_of(document_, source, index);
    if (document_.lacks_image(image)) return std::nullopt;
    const std::size_t slot = images_.try_emplace(image, images_.size()).first->second;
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
        if (texels > limits::texture_texels) break;
    }
    document_.companions().claim_texels(texels);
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
