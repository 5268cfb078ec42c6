#include "job/view/edited_scene.hpp"

#include <cmath>

#include "ibl/error.hpp"
#include "job/view/description.hpp"
#include "loader/scene_loader.hpp"
#include "prepare/light_groups.hpp"
#include "scene/material_traits.hpp"

namespace ibl::view {

EditedScene::EditedScene(std::filesystem::path path, JobOptions options, const std::vector<Override>& edits,
                         const WarningSink& warn)
    : path_(std::move(path)),
      options_(std::move(options)),
      edits_(edits),
      scene_(load_scene(path_, after_options(edits), warn, {}, options_.allowed_folders)) {
    if (scene_.environment.panels.empty() && scene_.lights.empty() && std::ranges::none_of(scene_.materials, emits))
        return;
    try {
        light_groups_ = find_light_groups(scene_);
    } catch (const InputError& error) {
        warn(error.what());
    }
}

std::vector<Override> EditedScene::after_options(const std::vector<Override>& edits) const {
    std::vector<Override> all = options_.overrides;
    all.insert(all.end(), edits.begin(), edits.end());
    return all;
}

std::shared_ptr<const Scene> EditedScene::fitted_to(const glm::ivec2& room) const {
    auto fitted = std::make_shared<Scene>(scene_);
    Film& film = fitted->film;
    const double zoom =
        std::min({1.0, static_cast<double>(room.x) / film.width, static_cast<double>(room.y) / film.height});
    for (int* side : {&film.width, &film.height}) *side = std::max(static_cast<int>(std::lround(*side * zoom)), 1);
    film.white_balance =
        WhiteBalance();  // so that the picture knows its light's colour, should the page ask for `auto`
    return fitted;
}

const Json& EditedScene::file() {
    if (!file_) file_ = Json::parse(text_with({}), nullptr, false);
    if (!file_->is_object()) throw InputError("the scene's text is not UTF-8, so the viewer cannot edit it");
    return *file_;
}

std::vector<Override> EditedScene::edits_with(const std::map<std::string, double>& gains) {
    std::vector<Override> edits = edits_;
    for (const auto& [group, gain] : gains) {
        if (gain == 1) continue;
        if (const auto own = overrides_for_gain(scene_, file(), group, gain))
            edits.insert(edits.end(), own->begin(), own->end());
    }
    return edits;
}

bool EditedScene::can_keep_gain(const std::string& group) {
    return overrides_for_gain(scene_, file(), group, 1).has_value();
}

Scene EditedScene::load_with(const std::map<std::string, double>& gains) {
    return load_scene(path_, after_options(edits_with(gains)), Observer().warn, {}, options_.allowed_folders);
}

std::string EditedScene::text_with(const std::map<std::string, double>& gains) {
    return scene_as_text(path_, after_options(gains.empty() ? edits_ : edits_with(gains)), Observer().warn,
                         options_.allowed_folders);
}

}  // namespace ibl::view
