#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "job/render_job.hpp"
#include "report/batch_report.hpp"
#include "scene/turntable.hpp"

namespace ibl {

struct Shard {
    std::size_t index = 0;
    std::size_t count = 1;
};

struct BatchOptions {
    std::vector<std::filesystem::path> inputs;  ///< scenes and folders
    std::filesystem::path output_folder;
    std::string extension = ".exr";
    RenderOptions render;

    std::vector<std::filesystem::path> environments;  ///< maps and folders; each scene is rendered under each map
    int turntable_frames = 0;
    Turned turned = Turned::objects;
    Shard shard;
    bool skip_existing = false;

    std::optional<std::filesystem::path> golden_folder;
    bool update_golden = false;
    CompareOptions compare;

    std::optional<std::filesystem::path> html_report;
    std::optional<std::filesystem::path> junit_report;
};

/// Renders every job and writes the reports. A job's failure is in its result; what is wrong with the batch as a whole
/// throws before any job starts. `on_result` hears of each job as it ends.
BatchReport run_batch(const BatchOptions& given, const Observer& observer,
                      const std::function<void(const JobResult&)>& on_result);

}  // namespace ibl
