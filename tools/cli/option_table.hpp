#pragma once

#include <algorithm>
#include <functional>

#include "cli/arguments.hpp"

namespace ibl::cli {

/// One use of an option on the command line. The typed readers give the value of its last use.
struct Use {
    const Arguments& arguments;
    const std::string& name;
    const std::string& value;
    const Option& option;

    std::string text() const { return arguments.text(name).value(); }
    std::filesystem::path path() const { return arguments.path(name).value(); }
    double number(double lowest, double highest) const { return arguments.number(name, lowest, highest).value(); }
    std::int64_t integer(std::int64_t lowest, std::int64_t highest) const {
        return arguments.integer(name, lowest, highest).value();
    }
    /// One of the option's suggestions.
    std::string choice() const { return arguments.choice(name, option.suggestions).value(); }
};

/// An option, and what it does to the library's `Target`.
template <class Target>
struct OptionRow {
    Option option;
    std::function<void(const Use& use, Target& target)> apply;
};

template <class Target>
using OptionTable = std::vector<OptionRow<Target>>;

/// Joins tables, each under its heading in the help.
template <class Target>
OptionTable<Target> grouped(std::initializer_list<std::pair<const char*, OptionTable<Target>>> groups) {
    OptionTable<Target> all;
    for (const auto& [heading, rows] : groups) {
        for (const OptionRow<Target>& row : rows) all.emplace_back(row).option.group = heading;
    }
    return all;
}

/// `first`, and then the options of the tables.
template <class... Target>
std::vector<Option> options_of(std::vector<Option> first, const OptionTable<Target>&... tables) {
    (std::ranges::transform(tables, std::back_inserter(first), &OptionRow<Target>::option), ...);
    return first;
}

/// Applies the rows in the order of the command line.
template <class Target>
Target read_options(const OptionTable<Target>& table, const Arguments& arguments) {
    Target target;
    for (const Arguments::Given& given : arguments.in_order()) {
        for (const OptionRow<Target>& row : table) {
            if (row.option.long_name() == given.name)
                row.apply({arguments, given.name, given.value, row.option}, target);
        }
    }
    return target;
}

}  // namespace ibl::cli
