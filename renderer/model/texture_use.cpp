#include "model/texture_use.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "core/memo.hpp"
#include "core/parallel.hpp"
#include "scene/texel_values.hpp"
#include "scene/tiles.hpp"

namespace ibl {
namespace {

using SharedImage = std::shared_ptr<const TextureImage>;

/// `change` is given runs of texels, on all cores.
SharedImage changed_image(const SharedImage& image, TexelDepth depth,
                          const std::function<void(std::span<glm::vec4>)>& change) {
    BulkVector<std::uint8_t> changed(image->texel_count() * texel_bytes(depth));
    image->read([&](std::span<const std::byte> stored) {
        parallel_for(image->texel_count(), 1 << 14, [&](std::size_t begin, std::size_t end) {
            std::vector<glm::vec4> run(end - begin);
            for (std::size_t i = begin; i < end; ++i) run[i - begin] = texel_value(stored, image->depth(), i);
            change(run);
            for (std::size_t i = begin; i < end; ++i) set_texel(changed, depth, i, run[i - begin]);
        });
    });
    return std::make_shared<TextureImage>(
        image->width(), image->height(), std::move(changed), depth,
        TexelMeaning{.is_premultiplied = image->meaning().is_premultiplied, .original = image});
}

/// Integers become sRGB of the same depth, so they cost no more than other textures do.
SharedImage colors_in_rec709(const SharedImage& image) {
    const TexelMeaning& meaning = image->meaning();
    const bool is_linear = image->holds_floats() || meaning.is_hdr;
    const TexelDepth depth = image->holds_floats() ? TexelDepth::single : is_linear ? TexelDepth::half : image->depth();
    return changed_image(image, depth, [&](std::span<glm::vec4> texels) {
        std::vector<Color> colors(texels.begin(), texels.end());
        meaning.make_linear(colors);
        for (std::size_t i = 0; i < texels.size(); ++i) {
            for (int c = 0; c < 3; ++c) {
                const float value = std::isfinite(colors[i][c]) ? colors[i][c] : 0;
                texels[i][c] = is_linear ? value : linear_to_srgb(std::clamp(value, 0.0F, 1.0F));
            }
        }
    });
}

/// Which channel holds y, beside x in red, if the image has no z. A real z points out of the surface, so its blue is
/// above a half, and no map of normals is grey all over.
std::optional<int> channel_of_y_without_z(const TextureImage& image) {
    constexpr std::size_t enough_texels = 1 << 16;
    constexpr float noise = 0.03F;  // of a JPEG, on average
    double count = 0;
    double blue = 0;
    double blue_from_half = 0;
    bool is_grey = true;
    glm::dvec2 in_unit_disc(0);  // with green, and with alpha
    image.read([&](std::span<const std::byte> stored) {
        for (std::size_t i = 0; i < image.texel_count(); i += image.texel_count() / enough_texels | 1U) {
            const glm::vec4 texel = texel_value(stored, image.depth(), i);
            if (glm::length(glm::vec3(texel)) < 4 * noise) continue;  // the gaps of an atlas
            const glm::vec4 axes = 2.0F * texel - 1.0F;
            ++count;
            blue += std::abs(texel.b);
            blue_from_half = std::max<double>(blue_from_half, std::abs(texel.b - 0.5F));
            is_grey = is_grey && texel.r == texel.g && texel.r == texel.b;
            in_unit_disc += glm::dvec2(std::hypot(axes.r, axes.g) < 1.05F, std::hypot(axes.r, axes.a) < 0.999F);
        }
    });
    if (is_grey) return in_unit_disc[1] > 0.8 * count ? std::optional(3) : std::nullopt;
    // A signed format's missing channel comes out as a half.
    const bool lacks_blue = blue < noise * count || blue_from_half < 0.005;
    return lacks_blue && in_unit_disc[0] > 0.8 * count ? std::optional(1) : std::nullopt;
}

/// Null if they are whole already.
SharedImage normals_with_z(const SharedImage& image) {
    const std::optional<int> channel = channel_of_y_without_z(*image);
    if (!channel) return nullptr;
    return changed_image(image, image->depth(), [y = *channel](std::span<glm::vec4> texels) {
        for (glm::vec4& texel : texels) {
            const glm::vec2 lean = 2.0F * glm::vec2(texel.r, texel[y]) - 1.0F;
            texel = {texel.r, texel[y], 0.5F + 0.5F * std::sqrt(std::max(1 - glm::dot(lean, lean), 0.0F)), 1};
        }
    });
}

Texture tiles_used_as(Parameter parameter, Texture texture, ProfileUse profile) {
    std::vector<TextureImage::Tile> tiles(texture.image->tiles().begin(), texture.image->tiles().end());
    bool is_changed = false;
    for (TextureImage::Tile& tile : tiles) {
        const Texture used = used_as(parameter, {.image = tile.image, .srgb = texture.srgb}, profile);
        is_changed |= used.image != tile.image;
        tile.image = used.image;
        texture.srgb = used.srgb;
    }
    if (is_changed) texture.image = tiled_image(std::move(tiles), texture.image);
    return texture;
}

}  // namespace

Texture used_as(Parameter parameter, Texture texture, ProfileUse profile) {
    const SharedImage image = texture.image;
    if (!image) return texture;
    if (!image->tiles().empty()) return tiles_used_as(parameter, std::move(texture), profile);
    static WeakMemo<const TextureImage*, TextureImage> as_colors;
    static WeakMemo<const TextureImage*, TextureImage> as_normals;
    SharedImage other;
    if (parameter->kind == ParameterKind::color && image->meaning().make_linear &&
        (profile == ProfileUse::followed || !image->meaning().is_by_profile)) {
        other = as_colors.get(image.get(), {image}, [&] { return colors_in_rec709(image); });
        if (image->meaning().is_hdr) texture.srgb = false;
    }
    // The blue of anisotropy's texture is its strength.
    if (parameter->kind == ParameterKind::normal && parameter != Parameter("anisotropy_direction"))
        other = as_normals.get(image.get(), {image}, [&] { return normals_with_z(image); });
    if (other) texture.image = std::move(other);
    return texture;
}

Texture used_as(Parameter parameter, Texture texture, ProfileUse profile, Model& model) {
    texture = used_as(parameter, std::move(texture), profile);
    if (texture.image && texture.image->meaning().original && std::ranges::count(model.images, texture.image) == 0)
        model.images.push_back(texture.image);
    return texture;
}

}  // namespace ibl
