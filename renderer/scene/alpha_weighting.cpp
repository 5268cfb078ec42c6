#include "scene/alpha_weighting.hpp"

#include "scene/texel_values.hpp"

namespace ibl {

bool is_weighted_by_alpha(const Material& material, const Material::Textured& textured) {
    constexpr int alpha_channel = 3;
    const auto mode = static_cast<AlphaMode>(material.number("alpha_mode"));
    const Texture* alpha = material.texture("alpha");
    if (textured.parameter->kind != ParameterKind::color || alpha == nullptr || mode == AlphaMode::opaque) return false;
    if (mode == AlphaMode::mask && material.number("alpha_cutoff") <= 0) return false;
    const Texture& color = textured.texture;
    return alpha->channel == alpha_channel && &alpha->image->original() == &color.image->original() &&
           alpha->uv_set == color.uv_set && alpha->transform == color.transform &&
           (color.image->meaning().is_premultiplied || color.image->has_clear_texels());
}

bool alpha_weighting_shows(const Texture& texture) {
    const TextureImage& image = *texture.image;
    const auto width = static_cast<std::size_t>(image.width());
    const auto height = static_cast<std::size_t>(image.height());
    bool shows = false;
    image.read([&](std::span<const std::byte> texels) {
        const auto at = [&](std::size_t x, std::size_t y) {
            return texel_value(texels, image.depth(), y % height * width + x % width);
        };
        for (std::size_t i = 0; i < image.texel_count() && !shows; ++i) {
            const glm::vec4 own = texel_value(texels, image.depth(), i);
            if (own.a == 1) continue;
            shows = image.meaning().is_premultiplied;
            if (texture.nearest) continue;
            for (std::size_t around = 0; around < 9; ++around) {
                const glm::vec4 other = at(i % width + width + around % 3 - 1, i / width + height + around / 3 - 1);
                shows = shows || (other.a != own.a && glm::vec3(other) != glm::vec3(own));
            }
        }
    });
    return shows;
}

}  // namespace ibl
