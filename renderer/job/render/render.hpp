#pragma once

#include <filesystem>
#include <vector>

#include "job/output/image_writer.hpp"
#include "job/shot/shot.hpp"

namespace ibl {

/// From a scene file to image files.
struct RenderJob {
    /// Settles the outputs and the options. Throws InputError for those that no scene could have.
    RenderJob(Engine& engine, std::filesystem::path scene, std::vector<std::filesystem::path> files,
              const JobOptions& given, const WarningSink& warn);

    /// Also checks that no output would replace one of its files.
    Scene load(const WarningSink& warn) const;

    /// Tries every output before it throws. The report's seconds are those of rendering and writing.
    RenderReport save(Engine& engine, const ImageWriter& writer, const Rendered& rendered, const Film& film) const;

    std::filesystem::path scene_file;
    std::vector<std::filesystem::path> outputs;
    JobOptions options;
};

RenderReport run_render_job(Engine& engine, const std::filesystem::path& scene_file,
                            std::vector<std::filesystem::path> outputs, const JobOptions& given,
                            const Observer& observer);

}  // namespace ibl
