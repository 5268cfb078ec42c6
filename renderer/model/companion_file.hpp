#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace ibl {

/// The file that a model in `folder` means by `name`. Exporters write the paths of their own machine, so it is looked
/// for as it is named, and then by its last part, its last two, and so on. Backslashes, quotes, Latin-1 and another
/// letter case are allowed for.
std::optional<std::filesystem::path> find_companion(const std::filesystem::path& folder, std::string_view name);

}  // namespace ibl
