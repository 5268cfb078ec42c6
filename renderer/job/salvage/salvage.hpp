#pragma once

#include <filesystem>
#include <vector>

#include "ibl/reports.hpp"
#include "job/engine.hpp"

namespace ibl {

/// Saves the picture in a checkpoint, without its scene. The file does not hold the picture's size.
MergeReport salvage_checkpoint(Engine& engine, const std::filesystem::path& checkpoint, int width, int height,
                               const std::vector<std::filesystem::path>& outputs, const SaveOptions& options,
                               const WarningSink& warn);

}  // namespace ibl
