#pragma once

#include <charconv>
#include <optional>
#include <string_view>
#include <type_traits>

#include <fast_float/fast_float.h>

namespace ibl {

/// Nothing unless all of `text` is a decimal number that fits, in any locale. Floats may be infinite or NaN.
template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
    Number number{};
    const char* const end = text.data() + text.size();
    const auto read = [&] {
        // Apple's standard library has no from_chars for floats.
        if constexpr (std::is_floating_point_v<Number>) {
            return fast_float::from_chars(text.data(), end, number);
        } else {
            return std::from_chars(text.data(), end, number);
        }
    }();
    return read.ec == std::errc() && read.ptr == end ? std::optional(number) : std::nullopt;
}

}  // namespace ibl
