#pragma once

#include <filesystem>
#include <optional>

#include "ibl/batch.hpp"
#include "ibl/compare.hpp"
#include "ibl/observer.hpp"

namespace ibl {

struct FolderOptions {
    CompareOptions compare;                                  ///< for each pair
    std::optional<std::filesystem::path> difference_folder;  ///< gets `NAME.diff.png` for each pair
    std::optional<std::filesystem::path> html_report;
    std::optional<std::filesystem::path> junit_report;
};

/// Compares each image below `folder` with the golden that has its path, less the extension. Needs no device.
/// Each name is a job, and one with no pair or with a bad file is a job that failed. What is wrong with the folders or
/// the options throws InputError before the first job; cancelling throws Interrupted.
IBL_API BatchReport compare_folders(const std::filesystem::path& folder, const std::filesystem::path& golden_folder,
                                    const FolderOptions& options = {}, const Observer& observer = {},
                                    const JobSink& on_result = {});

}  // namespace ibl
