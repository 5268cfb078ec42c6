#include "report/markup.hpp"

#include <array>
#include <bit>
#include <cstdint>

#include <fmt/core.h>

namespace ibl {
namespace {

constexpr char32_t replacement_code = 0xfffd;
constexpr std::string_view replacement = "\xef\xbf\xbd";

struct Character {
    char32_t code = replacement_code;
    std::size_t size = 1;
};

/// The character that `bytes` start with. One that is malformed is U+FFFD, and one byte long.
Character decode(std::string_view bytes) {
    const auto lead = static_cast<std::uint8_t>(bytes[0]);
    const auto size = static_cast<std::size_t>(std::countl_one(lead));
    if (size == 0) return {lead, 1};
    if (size == 1 || size > 4 || size > bytes.size()) return {};

    char32_t code = lead & (0x7fU >> size);
    for (const char byte : bytes.substr(1, size - 1)) {
        const auto bits = static_cast<std::uint8_t>(byte);
        if ((bits & 0xc0U) != 0x80U) return {};
        code = code << 6U | (bits & 0x3fU);
    }
    constexpr std::array<char32_t, 3> least_code{0x80, 0x800, 0x10000};
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    if (code < least_code[size - 2] || code > 0x10ffff || is_surrogate) return {};
    return {code, size};
}

/// Calls `visit(code, text)` for each character, with `text` well-formed.
template <typename Visit>
void for_each_character(std::string_view bytes, Visit visit) {
    while (!bytes.empty()) {
        const auto [code, size] = decode(bytes);
        visit(code, code == replacement_code ? replacement : bytes.substr(0, size));
        bytes.remove_prefix(size);
    }
}

}  // namespace

std::string valid_utf8(std::string_view bytes) {
    std::string valid;
    for_each_character(bytes, [&](char32_t, std::string_view text) { valid += text; });
    return valid;
}

std::string escape_markup(std::string_view bytes) {
    // In an attribute, XML would read a bare tab or line break as a space.
    constexpr std::u32string_view special = U"<>&\"'\t\n\r";
    std::string escaped;
    for_each_character(bytes, [&](char32_t code, std::string_view text) {
        if (special.find(code) != std::u32string_view::npos) {
            escaped += fmt::format("&#{};", static_cast<std::uint32_t>(code));
        } else {
            escaped += code < U' ' || code == 0xfffe || code == 0xffff ? replacement : text;
        }
    });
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
