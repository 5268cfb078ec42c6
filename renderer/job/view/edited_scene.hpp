#pragma once

#include <memory>
#include <optional>

#include "job/view/wish.hpp"

namespace ibl::view {

/// A scene with a page's edits.
class EditedScene {
public:
    /// Throws InputError.
    EditedScene(std::filesystem::path path, JobOptions options, const std::vector<Override>& edits,
                const WarningSink& warn);

    const Scene& scene() const { return scene_; }

    /// None if there is only the map, or if there are too many.
    const std::vector<std::string>& light_groups() const { return light_groups_; }

    /// As it is traced for the page: no larger than `room`.
    std::shared_ptr<const Scene> fitted_to(const glm::ivec2& room) const;

    /// As a scene file. It is read for this when it is first asked for.
    const Json& file();

    /// The edits, and then what stands for the gains. The groups whose gain no key can hold are left out.
    std::vector<Override> edits_with(const std::map<std::string, double>& gains);
    bool can_keep_gain(const std::string& group);

    /// With the gains.
    Scene load_with(const std::map<std::string, double>& gains);
    std::string text_with(const std::map<std::string, double>& gains);

private:
    std::vector<Override> after_options(const std::vector<Override>& edits) const;

    std::filesystem::path path_;
    JobOptions options_;
    std::vector<Override> edits_;
    Scene scene_;
    std::vector<std::string> light_groups_;
    std::optional<Json> file_;
};

}  // namespace ibl::view
