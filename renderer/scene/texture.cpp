#include "scene/texture.hpp"

#include <algorithm>
#include <utility>

#include "scene/texel_values.hpp"

namespace ibl {

TextureImage::TextureImage(int width, int height, BulkVector<std::uint8_t> texels, TexelDepth depth,
                           TexelMeaning meaning, std::vector<Tile> tiles)
    : width_(width),
      height_(height),
      depth_(depth),
      bytes_(texels.size()),
      meaning_(std::move(meaning)),
      tiles_(std::move(tiles)) {
    keeper_ = [kept = std::make_shared<BulkVector<std::uint8_t>>(std::move(texels))](const Reader& reader) {
        reader(std::as_bytes(std::span(*kept)));
    };
}

void TextureImage::read(const Reader& reader) const {
    const std::scoped_lock lock(mutex_);
    keeper_(reader);
}

bool TextureImage::has_clear_texels() const {
    if (!tiles_.empty())
        return std::ranges::any_of(tiles_, [](const Tile& tile) { return tile.image->has_clear_texels(); });
    constexpr float nearly_clear = 0.02F;
    std::call_once(alpha_searched_, [&] {
        read([&](std::span<const std::byte> texels) {
            for (std::size_t i = 0; i < texel_count() && !has_clear_texels_; ++i)
                has_clear_texels_ = texel_value(texels, depth_, i).a < nearly_clear;
        });
    });
    return has_clear_texels_;
}

std::shared_ptr<const TextureImage> TextureImage::in_form(
    TexelForm form, const std::function<std::shared_ptr<const TextureImage>()>& make) const {
    const std::scoped_lock lock(forms_mutex_);
    auto& kept = forms_.try_emplace(form, std::in_place).first->second;
    if (!kept) return nullptr;
    std::shared_ptr<const TextureImage> image = kept->lock();
    if (!image) image = make();
    kept = image;
    if (!image) kept.reset();
    return image;
}

void TextureImage::hand_over(Keeper keeper) const {
    const std::scoped_lock lock(mutex_);
    keeper_ = std::move(keeper);
}

}  // namespace ibl
