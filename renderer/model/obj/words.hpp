#pragma once

#include <limits>

#include "model/words.hpp"

/// How OBJ and MTL spell numbers and comments.
namespace ibl {

/// Microsoft's C library wrote 1.#QNAN, -1.#IND and 1.#INF, where the # starts no comment.
inline bool starts_microsoft_nan(std::string_view text) {
    return text.starts_with("1.#IN") || text.starts_with("1.#QN") || text.starts_with("1.#SN");
}

inline std::string_view without_obj_comment(std::string_view text) {
    std::size_t at = text.find('#');
    while (at != std::string_view::npos && at >= 2 && starts_microsoft_nan(text.substr(at - 2)))
        at = text.find('#', at + 1);
    return text.substr(0, at);
}

/// With a decimal point or a decimal comma. It need not be finite.
inline std::optional<double> obj_number(std::string_view word) {
    if (const auto number = number_in_word<double>(word)) return number;
    if (starts_microsoft_nan(word.substr(word.starts_with('-') ? 1 : 0)))
        return std::numeric_limits<double>::quiet_NaN();
    std::string with_point(word);
    std::ranges::replace(with_point, ',', '.');
    return number_in_word<double>(with_point);
}

}  // namespace ibl
