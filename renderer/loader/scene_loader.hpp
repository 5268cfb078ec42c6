#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ibl/observer.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// A change to one value of a scene file, made before the file is checked.
struct Override {
    std::string path;            ///< `objects.0.radius`; a step may be an object's name, or `*`
    std::string value;           ///< JSON, or else a string; a file's name in it is relative to the current folder
    std::string origin;          ///< what errors call it: `--samples 0`
    bool value_is_text = false;  ///< never read as JSON: a map may be called `1`
};

/// Reads a scene file, or a model or a map that stands for one, and applies the overrides in order. Throws one
/// InputError that lists every fault, a line each, as `file:line:column: key: cause`.
Scene load_scene(const std::filesystem::path& file, const std::vector<Override>& overrides, const WarningSink& warn);

/// The same for text that stands for the content of `file`.
Scene parse_scene(std::string text, const std::filesystem::path& file, const std::vector<Override>& overrides,
                  const WarningSink& warn);

/// Only the map that the scene names, without reading its objects. Empty for a constant colour or a faulty scene.
std::filesystem::path peek_map_file(const std::filesystem::path& file, const std::vector<Override>& overrides);

}  // namespace ibl
