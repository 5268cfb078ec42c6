#include "device/kernel_source.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "ibl/error.hpp"

namespace ibl {
namespace {

void append_expanded(std::string_view name, std::string_view source, std::set<std::string_view>& seen,
                     std::string& out) {
    constexpr std::string_view directive = "#include \"";
    out += fmt::format("#line 1 \"{}\"\n", name);
    for (int number = 1; !source.empty(); ++number) {
        const std::string_view line = source.substr(0, source.find('\n'));
        source.remove_prefix(std::min(line.size() + 1, source.size()));
        if (line.starts_with(directive)) {
            const std::string_view included = line.substr(directive.size(), line.rfind('"') - directive.size());
            if (seen.insert(included).second) append_expanded(included, embedded_file(included), seen, out);
            out += fmt::format("#line {} \"{}\"", number + 1, name);
        } else if (!line.starts_with("#pragma once")) {
            out += line;
        }
        out += '\n';
    }
}

}  // namespace

std::string_view embedded_file(std::string_view name) {
    for (const EmbeddedFile& file : embedded_files()) {
        if (file.name == name) return file.content;
    }
    throw DeviceError(fmt::format("there is no kernel file {}", name));
}

std::string expand_includes(std::string_view source) {
    std::set<std::string_view> seen;
    std::string expanded;
    append_expanded("program", source, seen, expanded);
    return expanded;
}

}  // namespace ibl
