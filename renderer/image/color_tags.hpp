#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace ibl {

/// PNG's cICP chunk, in the numbers of ITU-T H.273.
struct CodePoints {
    std::uint8_t primaries = 0;
    std::uint8_t transfer = 0;
    std::uint8_t matrix = 0;
    bool is_full_range = true;
};

/// What a file says of its colours. The first of these that can be used counts, and the last two go together.
struct ColorTags {
    std::optional<CodePoints> code_points;
    std::optional<std::string> icc;  ///< empty if the file has a profile that cannot be unpacked
    std::optional<std::array<float, 8>> primaries;
    std::optional<float> gamma;  ///< the power that makes its values linear

    bool is_grey = false;
    bool is_deep = false;  ///< it has more than 8 bits
};

}  // namespace ibl
