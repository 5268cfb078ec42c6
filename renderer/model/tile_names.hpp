#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>

namespace ibl {

/// One file of a texture that has an image for each unit square of its coordinates.
struct TileFile {
    std::filesystem::path file;
    glm::ivec2 square{0};  ///< from 0, to the right and upwards
};

/// Whether the last part of `name` has a token such as `<UDIM>` or `<UVTILE>`.
bool names_tiles(const std::filesystem::path& name);

/// The square that `file` is the tile of, if its last part fits that of `pattern` in any letter case.
std::optional<glm::ivec2> square_of_tile(const std::filesystem::path& pattern, const std::filesystem::path& file);

/// The plain files in the pattern's folder that fit it, one for each square, by name.
std::vector<TileFile> find_tiles(const std::filesystem::path& pattern);

std::vector<std::filesystem::path> files_of_tiles(const std::vector<TileFile>& tiles);

}  // namespace ibl
