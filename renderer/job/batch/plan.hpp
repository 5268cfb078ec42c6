#pragma once

#include "ibl/batch.hpp"
#include "ibl/observer.hpp"

namespace ibl {

struct PlannedJob {
    std::filesystem::path scene_file;
    std::filesystem::path map_file;  ///< empty if the scene has none, or cannot be read
    std::optional<std::filesystem::path> checkpoint;
    std::string name;
    std::string scene_name;
    std::string map_name;  ///< only with --environments
    int frame = 0;
    int view = 0;           ///< from 1, where the frames are those of an animation
    std::size_t place = 0;  ///< in the report
    std::vector<Override> varied;
    std::vector<std::string> labels;  ///< its scene, map, values and frame: as many for every job of a batch
};

struct BatchPlan {
    std::vector<PlannedJob> jobs;  ///< this shard's, with those of one map next to each other
    std::vector<std::filesystem::path> orphans;
};

/// Throws as `check_destinations` does for the whole batch.
BatchPlan plan_batch(const BatchOptions& options, const std::vector<std::filesystem::path>& also_read,
                     const WarningSink& warn);

std::vector<Override> overrides_of(const PlannedJob& job, const BatchOptions& options);

/// The format asked for, and then the EXR that is compared if that is another.
std::vector<std::filesystem::path> outputs_of(const PlannedJob& job, const BatchOptions& options);

std::filesystem::path golden_of(const PlannedJob& job, const BatchOptions& options);

}  // namespace ibl
