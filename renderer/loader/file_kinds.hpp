#pragma once

#include <filesystem>

namespace ibl {

enum class FileKind { scene, model, map, other };

/// By the extension, in any letter case.
FileKind kind_of_file(const std::filesystem::path& path);

}  // namespace ibl
