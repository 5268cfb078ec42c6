#include "model/model_images.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "core/text.hpp"
#include "model/texture_file.hpp"
#include "scene/tiles.hpp"

namespace ibl {

std::shared_ptr<const TextureImage> ModelImages::image(const Companion& found) {
    if (found.tiles.empty()) return image_of_file(found.file);
    std::vector<TextureImage::Tile> tiles;
    tiles.reserve(found.tiles.size());
    for (const auto& [file, square] : found.tiles) tiles.push_back({square, image_of_file(file)});
    std::shared_ptr<const TextureImage> whole = tiled_image(std::move(tiles));
    if (is_decoding_ && std::ranges::count(model_.images, whole) == 0) model_.images.push_back(whole);
    return whole;
}

std::shared_ptr<const TextureImage> ModelImages::image_of_file(const std::filesystem::path& file) {
    std::shared_ptr<const TextureImage>& image = images_[resolved(file)];
    if (image) return image;
    if (is_decoding_)
        return image = model_.images.emplace_back(decode_texture(files_.read(file), to_utf8(file), warn_));
    texels_ += count_texels(files_.read(file), to_utf8(file));
    return image = stand_in_texture();
}

void ModelImages::start_decoding() {
    files_.claim_texels(texels_);
    images_.clear();
    is_decoding_ = true;
}

}  // namespace ibl
