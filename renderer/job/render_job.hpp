#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "image/image_file.hpp"
#include "job/renderer.hpp"
#include "loader/scene_loader.hpp"
#include "post/exposure.hpp"

namespace ibl {

/// What a single render and a batch have in common.
struct RenderOptions {
    std::vector<Override> overrides;
    std::string device;  ///< see `choose_device`
    KernelFormRequest form;
    RenderRequest request;
    Precision precision = Precision::full;
    std::optional<std::filesystem::path> backplate;  ///< the overrides must hide the map
};

struct RenderReport {
    std::string device;
    KernelForm form;
    int width = 0;
    int height = 0;
    unsigned samples = 0;
    Seconds seconds;
    Exposure exposure;
    double stops = 0;  ///< what PNG and JPEG get
    std::optional<Bounds> bounds;
    double mean_samples = 0;
    std::optional<double> clamp;
    bool denoised = false;
};

/// The main job: from a scene file to image files.
RenderReport render_to_files(const std::filesystem::path& scene_file, const std::vector<std::filesystem::path>& outputs,
                             const RenderOptions& options, const Observer& observer);

}  // namespace ibl
