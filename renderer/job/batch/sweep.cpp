#include "job/batch/sweep.hpp"

#include <cctype>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "core/numbers.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"

namespace ibl {
namespace {

using SweptValue = nlohmann::ordered_json;

std::string as_typed(const Variation& variation) { return fmt::format("--vary {}={}", variation.path, variation.list); }

[[noreturn]] void refuse_as_too_many(double jobs) {
    throw InputError(fmt::format("--vary: this sweep would make {:.0f} jobs or more, and a batch may have {}", jobs,
                                 most_swept_jobs));
}

SweptValue even_steps(const Variation& variation) {
    const std::string_view text = variation.list;
    const std::size_t first = text.find(':');
    const std::size_t second = text.rfind(':');
    const auto from = parse_whole_text<double>(text.substr(0, first));
    const auto to = parse_whole_text<double>(first < second ? text.substr(first + 1, second - first - 1) : "");
    const double count = parse_whole_text<double>(text.substr(second + 1)).value_or(0);
    if (!from || !to || !std::isfinite(*to - *from) || !(count >= 1) || count != std::floor(count))
        throw InputError(as_typed(variation) +
                         R"(: expected a JSON list such as [0, 0.5] or ["a", "b"], or FROM:TO:COUNT such as 0:1:5)");
    if (count > most_swept_jobs) refuse_as_too_many(count);
    SweptValue values = SweptValue::array();
    for (int step = 0; step < static_cast<int>(count); ++step) {
        // Rounded, so that a third of the way from 0 to 0.3 is 0.1.
        values.push_back(
            SweptValue::parse(fmt::format("{:.12g}", std::lerp(*from, *to, step / std::max(count - 1, 1.0)))));
    }
    return values;
}

SweptValue values_of(const Variation& variation) {
    constexpr int deepest = 32;
    const auto within_depth = [&](int depth, SweptValue::parse_event_t /*event*/, SweptValue& /*value*/) {
        if (depth > deepest) throw InputError(fmt::format("--vary {}: the list is nested too deeply", variation.path));
        return true;
    };
    SweptValue list = SweptValue::parse(variation.list, within_depth, false);
    if (!list.is_array()) return even_steps(variation);
    if (list.empty()) throw InputError(as_typed(variation) + ": the list is empty");
    return list;
}

std::string text_of(const SweptValue& value, std::string_view key) {
    if (value.is_number_float()) return fmt::format("{:.4g}", value.get<double>());
    if (!value.is_string()) return value.dump();
    return key == "file" ? to_utf8(path_from_utf8(value.get<std::string>()).stem()) : value.get<std::string>();
}

/// What every file system takes.
std::string for_file_name(std::string_view text) {
    constexpr std::size_t most_bytes = 40;
    std::string name;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (name.size() >= most_bytes && (byte & 0xc0U) != 0x80) break;
        if (byte >= 0x80 || std::isalnum(byte) != 0 || letter == '.' || letter == '-') {
            name += letter;
        } else if (!name.empty() && name.back() != '_') {
            name += '_';
        }
    }
    return name.substr(0, name.find_last_not_of('_') + 1);
}

/// The path's last steps, as many as tell it from the others and have a word in them.
std::string short_key(const Variation& variation, const std::vector<Variation>& all) {
    const std::string& path = variation.path;
    for (std::size_t dot = path.rfind('.'); dot != std::string::npos && dot > 0; dot = path.rfind('.', dot - 1)) {
        const std::string end = path.substr(dot);
        const auto alike =
            std::ranges::count_if(all, [&](const Variation& other) { return other.path.ends_with(end); });
        if (alike == 1 && !parse_whole_text<unsigned>(std::string_view(end).substr(1))) return end.substr(1);
    }
    return path;
}

}  // namespace

std::vector<Combination> combinations_of(const std::vector<Variation>& variations, std::size_t other_jobs) {
    std::vector<SweptValue> lists;
    auto jobs = static_cast<double>(other_jobs);
    for (const Variation& variation : variations) {
        if (std::ranges::count(variations, variation.path, &Variation::path) > 1)
            throw InputError(as_typed(variation) + ": this path is varied twice");
        jobs *= static_cast<double>(lists.emplace_back(values_of(variation)).size());
        if (jobs > most_swept_jobs) refuse_as_too_many(jobs);
    }
    std::vector<Combination> combinations(1);
    for (std::size_t axis = 0; axis < lists.size(); ++axis) {
        const std::string& path = variations[axis].path;
        const std::string key = short_key(variations[axis], variations);
        const std::string last_step = lower_case(path.substr(path.rfind('.') + 1));
        std::set<std::string> names;
        for (const SweptValue& value : lists[axis]) names.insert(lower_case(for_file_name(text_of(value, last_step))));
        const bool needs_numbers = names.size() < lists[axis].size();

        std::vector<Combination> longer;
        for (const Combination& start : combinations) {
            for (std::size_t index = 0; index < lists[axis].size(); ++index) {
                const SweptValue& value = lists[axis][index];
                const std::string text = text_of(value, last_step);
                Combination& next = longer.emplace_back(start);
                next.overrides.push_back({path, value.dump(), fmt::format("--vary {}={}", path, value.dump())});
                next.suffix += fmt::format("__{}={}{}", for_file_name(key),
                                           needs_numbers ? fmt::format("{}_", index + 1) : "", for_file_name(text));
                next.labels.push_back(last_step == "file" ? text : fmt::format("{} {}", key, text));
            }
        }
        combinations = std::move(longer);
    }
    return combinations;
}

}  // namespace ibl
