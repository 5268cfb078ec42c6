#include "job/export/textures.hpp"

#include <cmath>

#include <glm/geometric.hpp>

#include "core/hash.hpp"
#include "image/image_file.hpp"
#include "scene/texel_values.hpp"

namespace ibl::exporting {
namespace {

int gl_wrap_of(Wrap wrap) { return wrap == Wrap::clamp ? 33071 : wrap == Wrap::mirror ? 33648 : 10497; }

/// Writes what the parameter takes of a texel into one of glTF's.
void pack_texel(const Material& material, const TextureChannel& use, const Texture& texture, glm::vec4 texel,
                std::uint8_t* packed) {
    const auto store = [&](int channel, float value) {
        packed[channel] = static_cast<std::uint8_t>(std::lround(255 * std::clamp(value, 0.0F, 1.0F)));
    };
    if (use.parameter->kind == ParameterKind::number) {
        float value =
            texture.srgb && texture.channel < 3 ? srgb_to_linear(texel[texture.channel]) : texel[texture.channel];
        if (use.parameter == Parameter("glossiness")) value = 1 - material.number("glossiness") * value;
        return store(use.channel, value);
    }
    if (texture.green_down) texel.g = 1 - texel.g;
    for (int c = 0; c < 3; ++c)
        store(c, use.parameter->kind == ParameterKind::color && !texture.srgb ? linear_to_srgb(texel[c]) : texel[c]);
}

}  // namespace

std::size_t TextureWriter::image_for(const Material& material, const std::vector<TextureChannel>& channels) {
    Hasher key;
    for (const auto& [parameter, channel] : channels) {
        const Texture& own = *material.texture(parameter);
        key.add_each(own.image.get(), own.channel, own.srgb, own.green_down, parameter->place, channel,
                     material.number("glossiness"));
    }
    if (const auto known = images_.find(key.value()); known != images_.end()) return known->second;

    const TextureImage& first = *material.texture(channels.front().parameter)->image;
    DisplayImage packed{.width = first.width(), .height = first.height()};
    packed.rgba.resize(4 * first.texel_count(), 255);
    for (const TextureChannel& use : channels) {
        const Texture& texture = *material.texture(use.parameter);
        const TextureImage& image = *texture.image;
        image.read([&](std::span<const std::byte> texels) {
            for (std::size_t i = 0; i < first.texel_count(); ++i) {
                const std::size_t x = i % packed.width * image.width() / packed.width;
                const std::size_t y = i / packed.width * image.height() / packed.height;
                pack_texel(material, use, texture, texel_value(texels, image.depth(), y * image.width() + x),
                           &packed.rgba[4 * i]);
            }
        });
    }
    const std::string png = encode_image(packed, ImageFormat::png);
    return images_[key.value()] = glb_.add(
               "images", {{"mimeType", "image/png"}, {"bufferView", glb_.add_view(std::as_bytes(std::span(png)))}});
}

void TextureWriter::attach(const Material& material, const std::vector<TextureChannel>& channels, Json& owner,
                           std::string_view key) {
    std::vector<TextureChannel> present = channels;
    std::erase_if(present, [&](const TextureChannel& use) { return material.texture(use.parameter) == nullptr; });
    if (present.empty()) return;
    const Texture& first = *material.texture(present.front().parameter);
    const std::size_t sampler = glb_.add("samplers", {{"wrapS", gl_wrap_of(first.wrap_u)},
                                                      {"wrapT", gl_wrap_of(first.wrap_v)},
                                                      {"magFilter", first.nearest ? 9728 : 9729},
                                                      {"minFilter", 9987}});
    Json& info = owner[std::string(key)];
    info = {{"index", glb_.add("textures", {{"source", image_for(material, present)}, {"sampler", sampler}})},
            {"texCoord", first.uv_set}};
    const glm::mat3x2& matrix = first.transform;
    if (matrix == glm::mat3x2(1)) return;
    const float angle = std::atan2(-matrix[0].y, matrix[0].x);
    glb_.extension(info, "KHR_texture_transform") = {
        {"offset", list_of(matrix[2])},
        {"rotation", angle},
        {"scale", {glm::length(matrix[0]), glm::dot(matrix[1], glm::vec2(std::sin(angle), std::cos(angle)))}}};
}

}  // namespace ibl::exporting
