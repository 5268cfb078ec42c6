#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ibl {

/// All text in the program is UTF-8, whatever the system's paths are made of.
std::string to_utf8(const std::filesystem::path& path);
std::filesystem::path path_from_utf8(std::string_view text);

/// These change ASCII letters only.
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

/// Bytes of a file made fit for a message: short, and printable ASCII only.
std::string printable_ascii(std::string_view bytes);

}  // namespace ibl
