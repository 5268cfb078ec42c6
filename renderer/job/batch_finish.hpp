#pragma once

#include "job/batch_plan.hpp"

namespace ibl {

/// A job whose work on the device is over.
struct DevelopedJob {
    JobResult result;
    std::string recipe;
    Image image;
    std::optional<Image> golden;
    std::string golden_fault;                    ///< why there is no golden, if one was wanted
    std::optional<DisplayImage> output_picture;  ///< for a PNG or JPEG output
    std::optional<DisplayImage> shown_render;    ///< for the HTML report
    std::optional<DisplayImage> shown_golden;
};

/// Writes the outputs unless the job was skipped, compares with the golden or updates it, and leaves the report's
/// pictures in `picture_folder`. Needs no device, so it runs beside the next render.
JobResult finish_job(DevelopedJob job, const PlannedJob& planned, const BatchOptions& options,
                     const std::filesystem::path& picture_folder, const WarningSink& warn);

}  // namespace ibl
