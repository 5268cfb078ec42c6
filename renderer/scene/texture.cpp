#include "scene/texture.hpp"

#include <utility>

namespace ibl {

TextureImage::TextureImage(int width, int height, BulkVector<std::uint8_t> texels, TexelDepth depth)
    : width_(width), height_(height), depth_(depth), bytes_(texels.size()) {
    keeper_ = [kept = std::make_shared<BulkVector<std::uint8_t>>(std::move(texels))](const Reader& reader) {
        reader(std::as_bytes(std::span(*kept)));
    };
}

void TextureImage::read(const Reader& reader) const {
    const std::scoped_lock lock(mutex_);
    keeper_(reader);
}

void TextureImage::hand_over(Keeper keeper) const {
    const std::scoped_lock lock(mutex_);
    keeper_ = std::move(keeper);
}

}  // namespace ibl
