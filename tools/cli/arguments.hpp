#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ibl::cli {

struct Option {
    std::string name;   ///< `samples`, or `o,output`
    std::string value;  ///< what the help calls its value; empty for a switch
    std::string help;
    std::vector<std::string> suggestions;  ///< values for a shell to offer
    std::string group;                     ///< its heading in the help

    std::string long_name() const { return name.substr(name.find(',') + 1); }
    bool has_letter() const { return name.find(',') != std::string::npos; }
};

/// A parsed command line. Of an option that is given twice, the last wins. Bad values throw InputError.
class Arguments {
public:
    struct Given {
        std::string name;
        std::string value;
    };

    /// Only this file sees cxxopts, which is slow to compile.
    Arguments(const std::vector<Option>& options, const std::vector<std::string>& words);

    bool has(std::string_view name) const { return text(name).has_value(); }
    std::optional<std::string> text(std::string_view name) const;
    std::optional<std::filesystem::path> path(std::string_view name) const;
    std::vector<std::filesystem::path> paths(std::string_view name) const;
    std::optional<double> number(std::string_view name, double lowest, double highest) const;
    std::optional<std::int64_t> integer(std::string_view name, std::int64_t lowest, std::int64_t highest) const;

    /// One of `choices`, given in any letter case.
    std::optional<std::string> choice(std::string_view name, const std::vector<std::string>& choices) const;

    const std::vector<Given>& in_order() const { return given_; }

    /// The words that are not options. `wanted` completes the error "expected ...".
    std::vector<std::filesystem::path> files(std::size_t fewest, std::size_t most, std::string_view wanted) const;

private:
    std::vector<Given> given_;
    std::vector<std::string> operands_;
};

std::string help_text(const std::string& usage, const std::string& summary, const std::vector<Option>& options);

/// Nothing unless all of `text` is a finite number.
std::optional<double> parse_number(std::string_view text);

}  // namespace ibl::cli
