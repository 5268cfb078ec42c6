#include "image/sample_range.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

namespace ibl {

std::optional<SampleRange> parse_sample_range(std::string_view text) {
    const auto read = [](std::string_view digits, unsigned& number) {
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
        return error == std::errc() && end == digits.data() + digits.size();
    };
    const std::size_t colon = text.find(':');
    SampleRange range;
    if (colon == std::string_view::npos || !read(text.substr(0, colon), range.first) ||
        !read(text.substr(colon + 1), range.end)) {
        return std::nullopt;
    }
    return range.first < range.end ? std::optional(range) : std::nullopt;
}

std::string to_string(const std::vector<SampleRange>& ranges) {
    std::string text;
    for (const SampleRange& range : ranges)
        text += fmt::format("{}{}:{}", text.empty() ? "" : ",", range.first, range.end);
    return text;
}

std::vector<SampleRange> parse_sample_ranges(std::string_view text) {
    std::vector<SampleRange> ranges;
    while (!text.empty()) {
        const std::string_view item = text.substr(0, text.find(','));
        text.remove_prefix(std::min(item.size() + 1, text.size()));
        const std::optional<SampleRange> range = parse_sample_range(item);
        if (!range) return {};
        ranges.push_back(*range);
    }
    return ranges;
}

}  // namespace ibl
