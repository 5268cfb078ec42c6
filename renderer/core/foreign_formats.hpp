#pragma once

#include <filesystem>

namespace ibl {

/// Whether the name is that of a kind of model or picture that people bring, and that is not read.
bool is_foreign_format(const std::filesystem::path& file);

/// If so, throws an InputError that names the kind, and a command that converts it.
void refuse_foreign_format(const std::filesystem::path& file);

}  // namespace ibl
