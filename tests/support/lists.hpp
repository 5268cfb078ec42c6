#pragma once

#include <regex>
#include <string>
#include <vector>

#include "device/kernel_source.hpp"

namespace ibl::test {

struct ListEntry {
    std::string name;
    std::string text;  ///< as the list has it
};

/// The entries `MACRO(name, ...)` of a file of kernels/, so that a test cannot fall behind the list.
inline std::vector<ListEntry> entries_in(std::string_view file, const std::string& macro) {
    const std::string source(embedded_file(file));
    const std::regex entry("\\b" + macro + R"(\((\w+),[^)]*\))");
    std::vector<ListEntry> entries;
    for (std::sregex_iterator match(source.begin(), source.end(), entry); match != std::sregex_iterator(); ++match)
        entries.push_back({(*match)[1], (*match)[0]});
    return entries;
}

}  // namespace ibl::test
