#pragma once

#include <filesystem>

#include "ibl/observer.hpp"
#include "ibl/options.hpp"

namespace ibl {

/// Warns of what glTF cannot hold. Throws InputError.
void run_export(const std::filesystem::path& scene_file, const std::filesystem::path& output, const JobOptions& options,
                const WarningSink& warn);

}  // namespace ibl
