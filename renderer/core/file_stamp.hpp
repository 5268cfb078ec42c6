#pragma once

#include <filesystem>
#include <utility>
#include <vector>

namespace ibl {

/// Changes when a file is saved, replaced or removed.
using FileStamp = std::pair<std::uintmax_t, std::filesystem::file_time_type>;

inline std::vector<FileStamp> stamps_of(const std::vector<std::filesystem::path>& files) {
    std::vector<FileStamp> stamps;
    stamps.reserve(files.size());
    std::error_code missing;
    for (const auto& file : files)
        stamps.emplace_back(std::filesystem::file_size(file, missing), std::filesystem::last_write_time(file, missing));
    return stamps;
}

}  // namespace ibl
