#include "loader/separate_masks.hpp"

#include <cstring>
#include <tuple>

#include "core/memo.hpp"
#include "scene/alpha_weighting.hpp"

namespace ibl::loader {
namespace {

using JoinedImage = std::shared_ptr<const TextureImage>;

bool lies_over(const Texture& mask, const Texture& color) {
    const auto layout = [](const Texture& of) {
        return std::tuple(of.image->width(), of.image->height(), of.uv_set, of.transform, of.wrap_u, of.wrap_v);
    };
    const auto is_plain = [](const Texture& texture) {
        return texture.image->depth() == TexelDepth::byte && texture.image->tiles().empty() && !texture.nearest &&
               !texture.image->meaning().is_premultiplied;
    };
    return is_plain(mask) && is_plain(color) && !mask.srgb && layout(mask) == layout(color);
}

/// Null if it would change no picture.
JoinedImage with_mask_as_alpha(const Texture& color, const Texture& mask) {
    BulkVector<std::uint8_t> texels(color.image->bytes());
    color.image->read([&](std::span<const std::byte> own) { std::memcpy(texels.data(), own.data(), own.size()); });
    mask.image->read([&](std::span<const std::byte> own) {
        for (std::size_t at = 0; at < own.size(); at += 4)
            texels[at + 3] = std::to_integer<std::uint8_t>(own[at + mask.channel]);
    });
    const auto joined = std::make_shared<TextureImage>(color.image->width(), color.image->height(), std::move(texels));
    return joined->has_clear_texels() && alpha_weighting_shows({.image = joined}) ? joined : nullptr;
}

/// The same image for as long as it and both sources live, so that a scene that is loaded again finds it on the device.
JoinedImage remembered_join(const Texture& color, const Texture& mask) {
    static WeakMemo<std::tuple<const TextureImage*, const TextureImage*, int>, TextureImage> joins;
    return joins.get({color.image.get(), mask.image.get(), mask.channel}, {color.image, mask.image},
                     [&] { return with_mask_as_alpha(color, mask); });
}

}  // namespace

void join_masks_to_colors(Scene& scene) {
    constexpr int alpha_channel = 3;
    for (Material& material : scene.materials) {
        const Texture* color = material.texture("color");
        const Texture* mask = material.texture("alpha");
        if (color == nullptr || mask == nullptr || material.is_initial("alpha_mode") || !lies_over(*mask, *color))
            continue;
        if (&mask->image->original() == &color->image->original() && mask->channel == alpha_channel) continue;
        Texture joined_color = *color;
        Texture joined_mask = *mask;
        joined_color.image = joined_mask.image = remembered_join(*color, *mask);
        joined_mask.channel = alpha_channel;
        if (joined_color.image) material.set_texture("color", joined_color).set_texture("alpha", joined_mask);
    }
}

}  // namespace ibl::loader
