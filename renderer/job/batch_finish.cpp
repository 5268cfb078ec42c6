#include "job/batch_finish.hpp"

#include <fmt/core.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "image/provenance.hpp"
#include "job/recipe.hpp"

namespace ibl {
namespace {

void write_outputs(DevelopedJob& job, const std::vector<std::filesystem::path>& outputs, Precision precision,
                   const WarningSink& warn) {
    job.image.attributes[recipe_attribute] = job.recipe;
    for (const auto& output : outputs) {
        if (is_linear(output_format(output))) {
            write_image(output, job.image, precision, warn);
        } else {
            write_image(output, job.output_picture.value());
        }
        remember_recipe(output, job.recipe);
    }
}

void judge(DevelopedJob& job, const CompareOptions& options) {
    JobResult& result = job.result;
    if (!job.golden) {
        result.status = JobStatus::error;
        result.message = job.golden_fault;
        return;
    }
    result.comparison = compare_images(job.image, *job.golden, options);
    result.message = result.comparison->message;
    if (!result.comparison->agree) result.status = JobStatus::differs;
}

}  // namespace

JobResult finish_job(DevelopedJob job, const PlannedJob& planned, const BatchOptions& options,
                     const std::filesystem::path& picture_folder, const WarningSink& warn) {
    JobResult& result = job.result;
    const auto keep = [&](std::string_view role, const std::string& preview) {
        std::filesystem::path file = picture_folder / fmt::format("{}-{}", planned.place, role);
        write_file(file, preview);
        return file;
    };
    try {
        const std::vector<std::filesystem::path> outputs = outputs_of(planned, options);
        if (result.status != JobStatus::skipped) write_outputs(job, outputs, options.render.precision, warn);
        std::error_code ignored;
        if (planned.checkpoint && result.status != JobStatus::skipped)
            std::filesystem::remove(*planned.checkpoint, ignored);
        if (options.update_golden) {
            write_file(golden_of(planned, options), read_file(outputs.back()));
            result.message = "golden written to " + to_utf8(golden_of(planned, options));
        } else if (options.golden_folder) {
            // What is judged is what the file holds, rounding included.
            if (options.render.precision == Precision::half)
                job.image = read_image(outputs.back(), ImageContent::everything, warn);
            judge(job, options.compare);
        }
        if (job.shown_render) result.pictures.render = keep("render", encode_preview(*job.shown_render));
        if (job.shown_golden) {
            result.pictures.golden = keep("golden", encode_preview(*job.shown_golden));
            result.pictures.difference =
                keep("difference",
                     encode_difference_preview(draw_difference(job.image, job.golden.value(), options.compare)));
        }
    } catch (const std::exception& error) {
        result.status = JobStatus::error;
        result.message = error.what();
    }
    return result;
}

}  // namespace ibl
