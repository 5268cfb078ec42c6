#include "report/markup.hpp"

#include <cstdint>

#include <fmt/format.h>

#include "core/text.hpp"

namespace ibl {

std::string escape_markup(std::string_view bytes) {
    // In an attribute, XML would read a bare tab or line break as a space.
    constexpr std::u32string_view special = U"<>&\"'\t\n\r";
    std::string escaped;
    for (const char32_t code : characters_of(bytes)) {
        if (special.find(code) != std::u32string_view::npos) {
            escaped += fmt::format("&#{};", static_cast<std::uint32_t>(code));
        } else {
            escaped += character_text(code < U' ' || code == 0xfffe || code == 0xffff ? U'\ufffd' : code);
        }
    }
    return escaped;
}

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    text.reserve((bytes.size() + 2) / 3 * 4);
    for (std::size_t start = 0; start < bytes.size(); start += 3) {
        const std::string_view group = bytes.substr(start, 3);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            bits = bits << 8U | (i < group.size() ? static_cast<std::uint8_t>(group[i]) : 0U);
        }
        for (std::size_t i = 0; i < 4; ++i) text += i <= group.size() ? digits[bits >> (18 - 6 * i) & 0x3fU] : '=';
    }
    return text;
}

}  // namespace ibl
