#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

/// Lines, words and numbers of the model formats that are text. Each `take_` removes its result from `text`.
#include "core/numbers.hpp"
#include "core/text.hpp"

namespace ibl {

inline bool is_word_gap(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

inline std::string_view without_gaps(std::string_view text) {
    while (!text.empty() && is_word_gap(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_word_gap(text.back())) text.remove_suffix(1);
    return text;
}

inline std::string_view without_byte_order_mark(std::string_view text) {
    return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

/// A line ends at LF, CR LF or CR.
inline std::string_view take_line(std::string_view& text) {
    std::size_t end = 0;
    while (end < text.size() && text[end] != '\n' && text[end] != '\r') ++end;
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(end);
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
    return line;
}

/// Empty once there are no more.
inline std::string_view take_word(std::string_view& text) {
    while (!text.empty() && is_word_gap(text.front())) text.remove_prefix(1);
    std::size_t end = 0;
    while (end < text.size() && !is_word_gap(text[end])) ++end;
    const std::string_view word = text.substr(0, end);
    text.remove_prefix(end);
    return word;
}

/// Nothing unless the whole word is a number that fits.
template <class Number>
std::optional<Number> number_in_word(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    return parse_whole_text<Number>(word);
}

/// Short and printable, for a message.
inline std::string shown_word(std::string_view word) { return '"' + printable_ascii(word) + '"'; }

}  // namespace ibl
