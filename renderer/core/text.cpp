#include "core/text.hpp"

#include <algorithm>
#include <iterator>

#include <utf8.h>

namespace ibl {

std::string to_utf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::filesystem::path path_from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::string valid_utf8(std::string_view bytes) {
    std::string valid;
    utf8::replace_invalid(bytes.begin(), bytes.end(), std::back_inserter(valid));
    return valid;
}

std::u32string characters_of(std::string_view bytes) {
    const std::string valid = valid_utf8(bytes);
    std::u32string characters;
    utf8::utf8to32(valid.begin(), valid.end(), std::back_inserter(characters));
    return characters;
}

std::string character_text(char32_t character) {
    std::string text;
    utf8::append(character, std::back_inserter(text));
    return text;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

std::string upper_case(std::string_view text) {
    std::string upper(text);
    for (char& letter : upper) {
        if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
    }
    return upper;
}

std::string printable_ascii(std::string_view bytes) {
    constexpr std::size_t longest = 80;
    std::string text(bytes.substr(0, longest));
    std::ranges::replace_if(
        text, [](char c) { return c < ' ' || c > '~'; }, '?');
    return bytes.size() > longest ? text + "..." : text;
}

}  // namespace ibl
