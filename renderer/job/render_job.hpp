#pragma once

#include <filesystem>
#include <vector>

#include "ibl/reports.hpp"
#include "job/engine.hpp"

namespace ibl {

/// The main job: from a scene file to image files.
RenderReport run_render_job(Engine& engine, const std::filesystem::path& scene_file,
                            std::vector<std::filesystem::path> outputs, const JobOptions& given,
                            const Observer& observer);

}  // namespace ibl
