#pragma once

#include <filesystem>
#include <optional>

#include "scene/scene.hpp"

namespace ibl {

enum class FileKind { scene, model, map, other };

/// By the extension, in any letter case.
FileKind kind_of_file(const std::filesystem::path& path);

/// The preset that a map's name stands for, unless a file in `folder` has that name.
std::optional<Preset> preset_called(const std::filesystem::path& name, const std::filesystem::path& folder = {});

}  // namespace ibl
