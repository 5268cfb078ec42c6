#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ibl {

/// The files that are named as images, in order, by their paths below `folder` with `/`. Hidden files and folders are
/// passed over, and so is what `left_out` has in its resolved form. Throws InputError.
std::vector<std::string> images_below(const std::filesystem::path& folder,
                                      const std::vector<std::filesystem::path>& left_out);

}  // namespace ibl
