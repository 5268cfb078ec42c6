#include "image/sample_range.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/numbers.hpp"

namespace ibl {

std::optional<SampleRange> parse_sample_range(std::string_view text) {
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) return std::nullopt;
    const auto first = parse_whole_text<unsigned>(text.substr(0, colon));
    const auto end = parse_whole_text<unsigned>(text.substr(colon + 1));
    return first && end && *first < *end ? std::optional(SampleRange{*first, *end}) : std::nullopt;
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
