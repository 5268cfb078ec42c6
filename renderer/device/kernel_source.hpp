#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/embedded_file.hpp"

namespace ibl {

/// Those of `kernels/`.
std::span<const EmbeddedFile> embedded_files();

std::string_view embedded_file(std::string_view name);

/// Replaces each `#include "name"` by that embedded file, once, with #line markers so that a build log names the real
/// file and line. Drivers differ too much in how they search for includes to leave it to them.
std::string expand_includes(std::string_view source);

}  // namespace ibl
