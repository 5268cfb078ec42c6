#pragma once

#include <string_view>

namespace ibl {

/// A file that is compiled into the program, by tools/cmake/Embed.cmake.
struct EmbeddedFile {
    std::string_view name;
    std::string_view content;
};

}  // namespace ibl
