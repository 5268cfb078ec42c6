#pragma once

#include "ibl/folders.hpp"

namespace ibl {

/// `compare_folders`, for an observer and a sink that lack no function.
BatchReport run_folder_comparison(const std::filesystem::path& folder, const std::filesystem::path& golden_folder,
                                  const FolderOptions& options, const Observer& observer, const JobSink& on_result);

}  // namespace ibl
