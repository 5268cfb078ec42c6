#include "core/text.hpp"

#include <algorithm>
#include <iterator>

#include <utf8.h>

#include "ibl/error.hpp"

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

std::string utf8_or_latin1(std::string_view bytes) {
    if (utf8::is_valid(bytes.begin(), bytes.end())) return std::string(bytes);
    std::string text;
    for (const char byte : bytes) text += character_text(static_cast<unsigned char>(byte));
    return text;
}

std::string utf16_as_utf8(std::string bytes, const std::string& file) {
    if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) return bytes;
    const std::size_t high = bytes[0] == '\xFF' ? 1 : 0;
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
    std::u16string units;
    for (std::size_t at = 2; at + 1 < bytes.size(); at += 2)
        units += static_cast<char16_t>(256 * byte(at + high) + byte(at + 1 - high));
    if (bytes.size() % 2 != 0) throw InputError(file + ": it is UTF-16, and is cut short");
    std::string text;
    try {
        utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
    } catch (const utf8::exception&) {
        throw InputError(file + ": it is UTF-16, and has a broken character");
    }
    return text;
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
