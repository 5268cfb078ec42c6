#pragma once

#include <filesystem>
#include <vector>

#include "ibl/reports.hpp"
#include "job/engine.hpp"

namespace ibl {

/// The picture that one render of all the parts' samples would give. Throws InputError for parts that overlap or do
/// not belong together, and warns of missing samples. Holds one part at a time, and needs no device.
Image merge_parts(const std::vector<std::filesystem::path>& parts, const WarningSink& warn);

/// The same for parts of one render that are in memory, and may leave gaps.
Image merge_renders(std::vector<Image> renders);

/// The machine that gathers the parts may have no device, and linear formats need none.
MergeReport run_merge_job(Engine& engine, const std::vector<std::filesystem::path>& parts,
                          const std::vector<std::filesystem::path>& outputs, const SaveOptions& options,
                          const WarningSink& warn);

}  // namespace ibl
