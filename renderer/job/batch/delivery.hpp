#pragma once

#include "job/batch/plan.hpp"
#include "job/output/image_writer.hpp"
#include "report/batch_report.hpp"

namespace ibl {

/// A job whose work on the device is over.
struct DevelopedJob {
    JobResult result;
    std::string recipe;
    Image image;
    std::optional<Image> golden;
    std::string golden_fault;     ///< why there is no golden, if one was wanted
    bool follows_golden = false;  ///< it may have been rendered with the golden's settings in place of the defaults
    std::string checkpoint_fault;
    std::vector<DevelopedOutput> outputs;      ///< none if it was skipped
    std::optional<DisplayImage> shown_render;  ///< for the HTML report
    std::optional<DisplayImage> shown_golden;
};

/// Writes the outputs unless the job was skipped, compares with the golden or updates it, and leaves the report's
/// pictures in `picture_folder`. Needs no device, so it runs beside the next render.
JobResult deliver_job(DevelopedJob job, const PlannedJob& planned, const BatchOptions& options,
                      const ImageWriter& writer, const std::filesystem::path& picture_folder, const WarningSink& warn);

}  // namespace ibl
