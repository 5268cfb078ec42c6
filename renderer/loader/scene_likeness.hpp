#pragma once

#include <filesystem>

namespace ibl {

enum class SceneLikeness {
    none,      ///< sound JSON about something else, such as a licence
    doubtful,  ///< it may be a scene with faults
    plain,
};

/// Whether a JSON file is meant as a scene, judged by its top level alone.
SceneLikeness scene_likeness(const std::filesystem::path& file);

}  // namespace ibl
