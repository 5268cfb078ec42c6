#pragma once

#include <span>
#include <string>
#include <string_view>

/// Pieces of error messages.
namespace ibl {

/// Valid UTF-8 in which each character that commands a terminal or reorders a line is written as JSON would: `\u001b`.
std::string escape_controls(std::string_view text);

/// A user's text, cut and escaped to fit one line.
std::string printable(std::string_view text);

/// The same in double quotes.
std::string in_quotes(std::string_view text);

/// `a, b or c`
std::string alternatives(std::span<const std::string_view> words);

/// Follows "unknown key": `; did you mean "fov"?`, or what is known if nothing is near, or nothing if nothing is known.
/// With `lists_many`, many words are listed too, after the nearest.
std::string suggestion(std::string_view unknown, std::span<const std::string_view> known, bool lists_many = false);

}  // namespace ibl
