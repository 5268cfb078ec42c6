#include "prepare/textures.hpp"

#include <bit>
#include <vector>

#include <glm/matrix.hpp>

namespace ibl {
namespace {

static_assert(texture_roles == kernel::TEXTURE_ROLES && static_cast<int>(Wrap::mirror) == kernel::WRAP_MIRROR &&
              static_cast<int>(AlphaMode::blend) == kernel::ALPHA_BLEND);

kernel::Texture prepare_texture(const Texture& texture, const TextureImage& image, unsigned first_texel) {
    const glm::mat2x3 rows = glm::transpose(texture.transform);
    return {.to_u = {rows[0], 0},
            .to_v = {rows[1], 0},
            .first_texel = first_texel,
            .width = image.width,
            .height = image.height,
            .uv_set = static_cast<int>(texture.uv_set),
            .wrap_u = static_cast<int>(texture.wrap_u),
            .wrap_v = static_cast<int>(texture.wrap_v),
            .nearest = texture.nearest ? 1 : 0};
}

}  // namespace

PreparedTextures prepare_textures(const Scene& scene) {
    PreparedTextures prepared;
    std::size_t bytes = sizeof(float) * kernel::SRGB_LEVELS;
    for (const TextureImage& image : scene.images) bytes += image.rgba.size();
    prepared.texels.reserve(bytes);
    for (int level = 0; level < kernel::SRGB_LEVELS; ++level) {
        const auto linear =
            std::bit_cast<std::array<std::uint8_t, sizeof(float)>>(srgb_to_linear(static_cast<float>(level) / 255));
        prepared.texels.insert(prepared.texels.end(), linear.begin(), linear.end());
    }
    std::vector<unsigned> first_texels;
    for (const TextureImage& image : scene.images) {
        first_texels.push_back(static_cast<unsigned>(prepared.texels.size() / 4));
        prepared.texels.insert(prepared.texels.end(), image.rgba.begin(), image.rgba.end());
    }
    for (const Texturing& texturing : scene.texturings) {
        kernel::Texturing made{.normal_scale = texturing.normal_scale,
                               .alpha_mode = static_cast<int>(texturing.alpha_mode),
                               .alpha = texturing.alpha,
                               .alpha_cutoff = texturing.alpha_cutoff};
        for (std::size_t role = 0; role < texture_roles; ++role) {
            if (const std::optional<Texture>& texture = texturing.textures[role]) {
                made.textures[role] =
                    prepare_texture(*texture, scene.images[texture->image], first_texels[texture->image]);
            }
        }
        prepared.texturings.push_back(made);
    }
    return prepared;
}

}  // namespace ibl
