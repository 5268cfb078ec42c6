#pragma once

#include <string>
#include <vector>

#include "ibl/folders.hpp"

namespace ibl {

/// Files are named below their folders, with `/`.
struct FolderPair {
    std::string name;
    std::string image;   ///< empty if there is none, or several
    std::string golden;  ///< likewise
    std::string fault;   ///< why one of them is empty
};

/// In the order of their names. Throws InputError if a folder cannot be searched, if neither has an image, or if
/// `options` would have an image written over.
std::vector<FolderPair> pair_folders(const std::filesystem::path& folder, const std::filesystem::path& golden_folder,
                                     const FolderOptions& options);

std::filesystem::path difference_of(const FolderPair& pair, const std::filesystem::path& difference_folder);

}  // namespace ibl
