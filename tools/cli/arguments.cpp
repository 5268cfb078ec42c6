#include "cli/arguments.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>
#define CXXOPTS_NO_REGEX
#include <cxxopts.hpp>

#include "core/numbers.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"

namespace ibl::cli {
namespace {

/// Every value is one string to cxxopts, which would split a list at the commas of `[1,0,0]` and of file names.
cxxopts::Options make_parser(const std::vector<Option>& options, const std::string& summary) {
    cxxopts::Options parser("ibl-render", summary);
    for (const Option& option : options) {
        if (option.value.empty()) {
            parser.add_options(option.group)(option.name, option.help);
        } else {
            parser.add_options(option.group)(option.name, option.help, cxxopts::value<std::string>(), option.value);
        }
    }
    return parser;
}

/// `--Samples=4` means `--samples=4`.
std::string with_lower_case_name(const std::string& word) {
    if (!word.starts_with("--")) return word;
    const std::size_t name_end = std::min(word.find('='), word.size());
    return lower_case(word.substr(0, name_end)) + word.substr(name_end);
}

}  // namespace

Arguments::Arguments(const std::vector<Option>& options, const std::vector<std::string>& words) {
    const auto end_of_options = std::ranges::find(words, "--");
    std::vector<std::string> spelled{"ibl-render"};
    std::transform(words.begin(), end_of_options, std::back_inserter(spelled), with_lower_case_name);
    std::vector<const char*> pointers(spelled.size());
    std::ranges::transform(spelled, pointers.begin(), &std::string::c_str);
    try {
        cxxopts::Options parser = make_parser(options, "");
        const cxxopts::ParseResult result = parser.parse(static_cast<int>(pointers.size()), pointers.data());
        for (const cxxopts::KeyValue& option : result.arguments()) given_.push_back({option.key(), option.value()});
        operands_ = result.unmatched();
    } catch (const std::exception& error) {
        throw InputError(fmt::format("{}; see --help", error.what()));
    }
    // cxxopts would take `--update-golden=false` for the switch.
    for (const Option& option : options) {
        if (option.value.empty() && text(option.long_name()).value_or("true") != "true")
            throw InputError(fmt::format("--{} takes no value; to turn it off, leave it out", option.long_name()));
    }
    if (end_of_options != words.end()) operands_.insert(operands_.end(), end_of_options + 1, words.end());
}

std::optional<std::string> Arguments::text(std::string_view name) const {
    std::optional<std::string> last;
    for (const Given& option : given_) {
        if (option.name == name) last = option.value;
    }
    return last;
}

std::vector<std::filesystem::path> Arguments::paths(std::string_view name) const {
    std::vector<std::filesystem::path> all;
    for (const Given& option : given_) {
        if (option.name != name) continue;
        if (option.value.empty()) throw InputError(fmt::format("--{}: the path is empty", name));
        all.push_back(path_from_utf8(option.value));
    }
    return all;
}

std::optional<std::filesystem::path> Arguments::path(std::string_view name) const {
    const auto all = paths(name);
    return all.empty() ? std::nullopt : std::optional(all.back());
}

std::optional<double> Arguments::number(std::string_view name, double lowest, double highest) const {
    const auto given = text(name);
    if (!given) return std::nullopt;
    const auto value = parse_number(*given);
    if (value && *value >= lowest && *value <= highest) return value;
    throw InputError(fmt::format("--{} {}: expected a number from {} to {}", name, *given, lowest, highest));
}

std::optional<std::int64_t> Arguments::integer(std::string_view name, std::int64_t lowest, std::int64_t highest) const {
    const auto value = number(name, static_cast<double>(lowest), static_cast<double>(highest));
    if (!value) return std::nullopt;
    if (*value != std::floor(*value)) throw InputError(fmt::format("--{} {}: expected a whole number", name, *value));
    return static_cast<std::int64_t>(*value);
}

std::optional<std::string> Arguments::choice(std::string_view name, const std::vector<std::string>& choices) const {
    const auto given = text(name);
    if (!given) return std::nullopt;
    if (const auto found = std::ranges::find(choices, lower_case(*given)); found != choices.end()) return *found;
    throw InputError(fmt::format("--{} {}: expected one of {}", name, *given, fmt::join(choices, ", ")));
}

std::vector<std::filesystem::path> Arguments::files(std::size_t fewest, std::size_t most,
                                                    std::string_view wanted) const {
    if (operands_.size() < fewest || operands_.size() > most) {
        const std::string got = operands_.empty() ? "" : fmt::format(", not \"{}\"", fmt::join(operands_, "\" and \""));
        throw InputError(fmt::format("expected {}{}; see --help", wanted, got));
    }
    std::vector<std::filesystem::path> all(operands_.size());
    std::ranges::transform(operands_, all.begin(), path_from_utf8);
    return all;
}

std::string help_text(const std::string& usage, const std::string& summary, const std::vector<Option>& options) {
    std::vector<std::string> groups;
    for (const Option& option : options) {
        if (std::ranges::count(groups, option.group) == 0) groups.push_back(option.group);
    }
    return make_parser(options, summary).custom_help(usage).set_width(110).help(groups);
}

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    const std::optional<double> value = parse_whole_text<double>(text);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

}  // namespace ibl::cli
