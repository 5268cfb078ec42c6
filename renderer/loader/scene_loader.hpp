#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ibl/observer.hpp"
#include "ibl/options.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// Reads a scene file, or a model or a map that stands for one, and applies the overrides in order. Throws one
/// InputError that lists every fault, a line each, as `file:line:column: key: cause`. Models may name the files in
/// `allowed_folders`, besides those in their own.
Scene load_scene(const std::filesystem::path& file, const std::vector<Override>& overrides, const WarningSink& warn,
                 const Arrays& arrays = {}, const std::vector<std::filesystem::path>& allowed_folders = {});

/// The same for text that stands for the content of `file`.
Scene parse_scene(std::string text, const std::filesystem::path& file, const std::vector<Override>& overrides,
                  const WarningSink& warn, const Arrays& arrays = {},
                  const std::vector<std::filesystem::path>& allowed_folders = {});

/// What `load_scene` reads, as a scene file that needs no overrides.
std::string scene_as_text(const std::filesystem::path& file, const std::vector<Override>& overrides,
                          const WarningSink& warn, const std::vector<std::filesystem::path>& allowed_folders = {});

/// The files of a scene's models and textures. Of a faulty scene, those that can be told.
std::vector<std::filesystem::path> files_named_by(const std::filesystem::path& file,
                                                  const std::vector<Override>& overrides,
                                                  const std::vector<std::filesystem::path>& allowed_folders);

/// Only the map that the scene names, without reading its objects. Empty for a constant colour or a faulty scene.
std::filesystem::path peek_map_file(const std::filesystem::path& file, const std::vector<Override>& overrides);

}  // namespace ibl
