#include "core/wording.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include <fmt/format.h>

#include "core/text.hpp"

namespace ibl {
namespace {

constexpr std::size_t longest_shown = 80;
constexpr std::size_t most_alternatives = 16;

/// Counts insertions, deletions, changes and swaps of neighbours (optimal string alignment).
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> two_above(to.size() + 1);
    std::vector<std::size_t> above(to.size() + 1);
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= from.size(); ++i) {
        two_above.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                row[j] = std::min(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return row.back();
}

/// The share of letters that differ. A word that holds the other, as `position` holds `pos`, counts as near.
double unlikeness(std::string_view first, std::string_view second) {
    const std::string one = lower_case(first.substr(0, longest_shown));
    const std::string other = lower_case(second.substr(0, longest_shown));
    const auto [shorter, longer] = std::minmax({one.size(), other.size(), std::max(one.size(), std::size_t{1})});
    const double share = static_cast<double>(edit_distance(one, other)) / static_cast<double>(longer);
    const bool holds = one.find(other) != std::string::npos || other.find(one) != std::string::npos;
    return holds && shorter >= 3 ? share / 2 : share;
}

/// C0, DEL and C1; Unicode's marks, overrides and isolates of direction; its separators of lines and paragraphs.
bool is_control(char32_t character) {
    const auto within = [&](char32_t first, char32_t last) { return character >= first && character <= last; };
    return character < U' ' || within(0x7f, 0x9f) || character == 0x61c || within(0x200e, 0x200f) ||
           within(0x2028, 0x202e) || within(0x2066, 0x2069);
}

std::string shown_character(char32_t character) {
    return is_control(character) ? fmt::format("\\u{:04x}", std::uint32_t{character}) : character_text(character);
}

}  // namespace

std::string escape_controls(std::string_view text) {
    std::string shown;
    for (const char32_t character : characters_of(text)) shown += shown_character(character);
    return shown;
}

std::string printable(std::string_view text) {
    std::string shown;
    // Enough for what is shown and one character more.
    for (const char32_t character : characters_of(text.substr(0, 2 * longest_shown))) {
        if (shown.size() >= longest_shown) return shown + "...";
        shown += shown_character(character);
    }
    return shown;
}

std::string in_quotes(std::string_view text) { return fmt::format("\"{}\"", printable(text)); }

std::string alternatives(std::span<const std::string_view> words) {
    std::string list;
    for (std::size_t index = 0; index < words.size(); ++index) {
        if (index > 0) list += index + 1 == words.size() ? " or " : ", ";
        list += printable(words[index]);
    }
    return list;
}

std::string suggestion(std::string_view unknown, std::span<const std::string_view> known, bool lists_many) {
    constexpr double near = 0.45;
    std::string_view nearest;
    double least = 2;
    for (const std::string_view word : known) {
        if (const double share = unlikeness(unknown, word); share < least) {
            least = share;
            nearest = word;
        }
    }
    if (known.empty()) return {};
    const bool are_many = known.size() > most_alternatives;
    if (least < near || (are_many && !lists_many)) return fmt::format("; did you mean {}?", in_quotes(nearest));
    if (are_many) return fmt::format("; the nearest is {}; expected {}", in_quotes(nearest), alternatives(known));
    return fmt::format("; expected {}", alternatives(known));
}

}  // namespace ibl
