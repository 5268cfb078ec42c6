#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "core/file_stamp.hpp"

namespace ibl {

/// A search for files that can be repeated, to learn whether one has arrived or a better match has. A folder's stamp
/// cannot tell that, since every output that is written there changes it.
struct FileLookup {
    using Search = std::function<std::vector<std::filesystem::path>()>;

    Search search;
    std::vector<std::filesystem::path> found;
    std::vector<FileStamp> stamps;  ///< of those, from before they were read

    static FileLookup of(const Search& search) {
        const std::vector<std::filesystem::path> found = search();
        return {search, found, stamps_of(found)};
    }

    bool is_outdated() const { return stamps_of(found) != stamps || search() != found; }
};

}  // namespace ibl
