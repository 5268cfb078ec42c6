#include "ibl/folders.hpp"

#include "api/contents.hpp"
#include "job/compare/folder_comparison.hpp"

namespace ibl {

BatchReport compare_folders(const std::filesystem::path& folder, const std::filesystem::path& golden_folder,
                            const FolderOptions& options, const Observer& observer, const JobSink& on_result) {
    return run_folder_comparison(folder, golden_folder, options, with_defaults(observer), [&](const JobResult& job) {
        if (on_result) on_result(job);
    });
}

}  // namespace ibl
