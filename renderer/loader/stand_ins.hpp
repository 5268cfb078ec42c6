#pragma once

#include "loader/scene_loader.hpp"

/// The scenes that a model or a map stands for.
namespace ibl::loader {

struct SceneSource {
    std::string text;
    std::vector<Override> overrides;
};

/// A scene file's text, or the scene that shows a model or a map. The user's overrides come last, so they win.
SceneSource scene_source(const std::filesystem::path& file, const std::vector<Override>& overrides);

}  // namespace ibl::loader
