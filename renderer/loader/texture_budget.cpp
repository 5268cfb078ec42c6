#include "loader/texture_budget.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "model/texture_file.hpp"

namespace ibl::loader {
namespace {

std::int64_t texels_of(const TextureImage& image) { return std::int64_t{image.width()} * image.height(); }

}  // namespace

std::shared_ptr<const TextureImage> TextureBudget::image(const std::filesystem::path& file, const WarningSink& warn) {
    if (is_listing_) {
        listed_images_.insert(file);
        return stand_in_texture();
    }
    std::shared_ptr<const TextureImage> image = load_texture(file, warn, [&] {
        count_all();
        // It may have arrived since the listing.
        if (!counted_.contains({resolved(file), ""})) count({file, ""}, count_texels(file));
    });
    count({file, ""}, texels_of(*image));
    return image;
}

std::shared_ptr<const Model> TextureBudget::model(const std::filesystem::path& file, const std::string& variant,
                                                  const WarningSink& warn) {
    if (!is_listing_) return load_counted({file, variant}, warn, [&] { count_all(); });
    listed_models_.emplace(file, variant);
    return nullptr;
}

std::shared_ptr<const Model> TextureBudget::load_counted(const Source& source, const WarningSink& warn,
                                                         const std::function<void()>& before_decoding) {
    const auto claim = [&](std::int64_t texels) {
        count(source, texels);
        before_decoding();
    };
    std::shared_ptr<const Model> model = load_model(source.first, warn, {source.second, allowed_folders_, claim});
    std::int64_t texels = 0;
    for (const auto& image : model->images) texels += texels_of(*image);
    count(source, texels);
    return model;
}

void TextureBudget::count(const Source& source, std::int64_t texels) {
    if (counted_.emplace(resolved(source.first), source.second).second) texels_ += texels;
    if (texels_ <= limits::texture_texels) return;
    const std::string last = source.first == scene_ ? "" : fmt::format("with {}, ", to_utf8(source.first));
    throw Exceeded{fmt::format("{}: {}its textures have more than the limit of {} texels", to_utf8(scene_), last,
                               limits::texture_texels)};
}

void TextureBudget::count_all() {
    if (!list_) return;
    is_listing_ = true;
    std::exchange(list_, nullptr)(*this);
    is_listing_ = false;
    for (const std::filesystem::path& file : listed_images_) {
        try {
            if (!counted_.contains({resolved(file), ""})) count({file, ""}, count_texels(file));
        } catch (const InputError&) {
            // It is told, with its place in the scene, when the image is loaded.
        }
    }
    count_models(0);
}

/// Only a model's reader knows which of its images are in use. So each waits before decoding while the next is read,
/// and no geometry is read twice. A reader that waits holds its files in memory, so later ones are broken off instead.
void TextureBudget::count_models(int depth) {
    constexpr int most_waiting = 4;
    struct BrokenOff {};
    while (!listed_models_.empty()) {
        const Source source = listed_models_.extract(listed_models_.begin()).value();
        if (counted_.contains({resolved(source.first), source.second})) continue;
        try {
            held_.push_back(load_counted(source, Observer().warn, [&] {
                if (depth == most_waiting) throw BrokenOff();
                count_models(depth + 1);
            }));
        } catch (const BrokenOff&) {
            // It has been counted.
        } catch (const InputError&) {
            // As for an image.
        }
    }
}

}  // namespace ibl::loader
