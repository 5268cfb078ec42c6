#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace ibl::loader {

/// Throws InputError if a scene of this size is beyond the limit.
void check_scene_size(std::uintmax_t bytes, const std::filesystem::path& file);

/// The content of `file` as UTF-8 with no byte-order mark, from any Unicode encoding. Throws InputError if it is not
/// text, or only stands in for the real file.
std::string decode_scene_text(std::string bytes, const std::filesystem::path& file);

}  // namespace ibl::loader
