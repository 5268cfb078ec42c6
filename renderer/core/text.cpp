#include "core/text.hpp"

#include <algorithm>
#include <iterator>

#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/stringbuffer.h>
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
    rapidjson::MemoryStream memory(bytes.data(), bytes.size());
    rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> input(memory);
    if (input.GetType() == rapidjson::kUTF8) return bytes;
    rapidjson::StringBuffer text;
    while (input.Peek() != 0 || memory.Tell() < bytes.size()) {
        if (!rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(input, text))
            throw InputError(file + ": is a binary file, or UTF-16 with a broken character");
    }
    return {text.GetString(), text.GetSize()};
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
