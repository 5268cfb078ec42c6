#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace ibl {

/// The files that are `wanted`, in order, by their paths below `folder` with `/`. Links to folders are followed, but
/// not in a loop. Hidden files and folders are passed over, and so is what `left_out` has in its resolved form. Throws
/// InputError.
std::vector<std::string> files_below(const std::filesystem::path& folder,
                                     const std::vector<std::filesystem::path>& left_out,
                                     const std::function<bool(const std::filesystem::path&)>& wanted);

/// Those that are named as images.
std::vector<std::string> images_below(const std::filesystem::path& folder,
                                      const std::vector<std::filesystem::path>& left_out);

}  // namespace ibl
