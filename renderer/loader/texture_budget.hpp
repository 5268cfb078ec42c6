#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace ibl::loader {

/// Loads the images and models of one scene, and holds all their textures together to the limit. Before the first
/// image is decoded, the scene is read once more, only to list them, and their headers are counted. A scene without
/// textures, or whose textures are in memory, is spared that.
class TextureBudget {
public:
    /// No InputError, so that it ends the reading at once. It has the message for one.
    struct Exceeded {
        std::string message;
    };

    /// `list` reads the scene's objects and materials anew, with this budget.
    TextureBudget(std::filesystem::path scene, std::vector<std::filesystem::path> allowed_folders,
                  std::function<void(TextureBudget&)> list)
        : scene_(std::move(scene)), allowed_folders_(std::move(allowed_folders)), list_(std::move(list)) {}

    bool is_listing() const { return is_listing_; }

    /// As `load_texture`. While listing, it gives a stand-in.
    std::shared_ptr<const TextureImage> image(const std::filesystem::path& file, const WarningSink& warn);

    /// As `load_model`. While listing, it gives null.
    std::shared_ptr<const Model> model(const std::filesystem::path& file, const std::string& variant,
                                       const WarningSink& warn);

private:
    using Source = std::pair<std::filesystem::path, std::string>;  ///< a file, and a model's variant

    void count(const Source& source, std::int64_t texels);
    void count_all();
    void count_models(int depth);
    std::shared_ptr<const Model> load_counted(const Source& source, const WarningSink& warn,
                                              const std::function<void()>& before_decoding);

    std::filesystem::path scene_;
    std::vector<std::filesystem::path> allowed_folders_;
    std::function<void(TextureBudget&)> list_;  ///< until it has been called
    bool is_listing_ = false;
    std::set<std::filesystem::path> listed_images_;
    std::set<Source> listed_models_;
    std::set<Source> counted_;  ///< by their resolved paths
    std::int64_t texels_ = 0;
    std::vector<std::shared_ptr<const Model>> held_;  ///< read for counting, and kept in memory for their use
};

}  // namespace ibl::loader
