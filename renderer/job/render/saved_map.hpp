#pragma once

#include <filesystem>

#include "ibl/observer.hpp"
#include "ibl/options.hpp"

namespace ibl {

/// See `save_map`.
void save_map_of_scene(const std::filesystem::path& scene_file, const std::filesystem::path& output,
                       const JobOptions& options, const WarningSink& warn);

}  // namespace ibl
