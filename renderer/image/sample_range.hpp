#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ibl/options.hpp"

namespace ibl {

/// From `A:B`. Nothing unless A is below B.
std::optional<SampleRange> parse_sample_range(std::string_view text);

/// `0:32,64:96`, and back. Text that is not such a list gives none.
std::string to_string(const std::vector<SampleRange>& ranges);
std::vector<SampleRange> parse_sample_ranges(std::string_view text);

}  // namespace ibl
