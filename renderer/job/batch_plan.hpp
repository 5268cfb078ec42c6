#pragma once

#include "ibl/batch.hpp"

namespace ibl {

struct PlannedJob {
    std::filesystem::path scene_file;
    std::filesystem::path map_file;  ///< empty if the scene has none, or cannot be read
    std::optional<std::filesystem::path> checkpoint;
    std::string name;
    std::string scene_name;
    std::string map_name;  ///< only with --environments
    int frame = 0;
    std::size_t place = 0;  ///< in the report
    std::vector<Override> varied;
    std::vector<std::string> labels;  ///< its scene, map, values and frame: as many for every job of a batch
};

/// This shard's jobs, with those of one map next to each other. Throws InputError if two jobs of the whole batch would
/// write one file, or one would write over an input or into the golden folder.
std::vector<PlannedJob> plan_batch(const BatchOptions& options);

/// The format asked for, and then the EXR that is compared if that is another.
std::vector<std::filesystem::path> outputs_of(const PlannedJob& job, const BatchOptions& options);

std::filesystem::path golden_of(const PlannedJob& job, const BatchOptions& options);

}  // namespace ibl
