#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ibl {

/// All text in the program is UTF-8, whatever the system's paths are made of.
std::string to_utf8(const std::filesystem::path& path);
std::filesystem::path path_from_utf8(std::string_view text);

/// Puts U+FFFD for what is not part of a well-formed character. File names and models need not be UTF-8.
std::string valid_utf8(std::string_view bytes);

/// For a name from a format that has no encoding: what is not UTF-8 is taken as Latin-1.
std::string utf8_or_latin1(std::string_view bytes);

/// A file's bytes as they are, unless they are text in UTF-16 or UTF-32. Throws an InputError that names `file`.
std::string utf16_as_utf8(std::string bytes, const std::string& file);

/// The code points of `valid_utf8(bytes)`, and one of them as UTF-8 again.
std::u32string characters_of(std::string_view bytes);
std::string character_text(char32_t character);

/// These change ASCII letters only.
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

/// Bytes of a file made fit for a message: short, and printable ASCII only.
std::string printable_ascii(std::string_view bytes);

}  // namespace ibl
