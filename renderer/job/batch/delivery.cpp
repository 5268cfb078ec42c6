#include "job/batch/delivery.hpp"

#include "core/files.hpp"
#include "core/memory.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "image/provenance.hpp"
#include "job/batch/recipe.hpp"
#include "job/output/outputs.hpp"
#include "job/output/saving.hpp"
#include "report/job_pictures.hpp"

namespace ibl {
namespace {

/// False if one of them failed.
bool write_outputs(DevelopedJob& job, const ImageWriter& writer, Saving& saving) {
    job.image.attributes[recipe_attribute] = job.recipe;
    bool wrote_all = true;
    for (const DevelopedOutput& output : job.outputs) {
        wrote_all &= saving.attempt(output.file, [&] {
            writer.write(output, job.image);
            remember_recipe(output.file, job.recipe, job.result.blank);
        });
    }
    return wrote_all;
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

JobResult deliver_job(DevelopedJob job, const PlannedJob& planned, const BatchOptions& options,
                      const ImageWriter& writer, const std::filesystem::path& picture_folder, const WarningSink& warn) {
    JobResult& result = job.result;
    const Stopwatch watch;
    try {
        const std::vector<std::filesystem::path> outputs = outputs_of(planned, options);
        Saving saving(job.checkpoint_fault);
        const bool has_outputs = write_outputs(job, writer, saving);
        std::error_code ignored;
        if (planned.checkpoint && result.status != JobStatus::skipped && !saving.has_faults())
            std::filesystem::remove(resolved(*planned.checkpoint), ignored);
        // It would pass for one more picture of the set.
        if (options.skip_existing && !saving.has_faults())
            std::filesystem::remove(partial_path(outputs.front()), ignored);
        // What is judged is what the file holds, rounding included.
        if (job.golden && !saving.has_faults() && options.job.save.precision == Precision::half)
            job.image = read_image(outputs.back(), ImageContent::as_stored, warn);
        if (options.update_golden && job.golden && compare_images(job.image, *job.golden, options.compare).agree) {
            result.message = "the golden passes, and is left alone";
        } else if (options.update_golden) {
            const std::filesystem::path golden = golden_of(planned, options);
            saving.attempt(golden, [&] {
                if (has_outputs) {
                    write_file(golden, read_file(outputs.back()));
                } else {
                    writer.write({golden}, job.image);
                }
            });
            result.message = "golden written to " + to_utf8(golden);
            result.wrote_golden = true;
        }
        saving.finish();
        if (options.golden_folder && !options.update_golden) judge(job, options.compare);
        ShownPictures shown{.render = std::move(job.shown_render), .golden = std::move(job.shown_golden)};
        if (shown.golden && result.comparison) {
            shown.golden = shown_in_place(std::move(*shown.golden), job.golden.value().place());
            shown.difference = draw_difference(job.image, job.golden.value(), options.compare, *result.comparison);
        }
        result.pictures = keep_pictures(shown, result.comparison, picture_folder / std::to_string(planned.place));
    } catch (const std::bad_alloc&) {
        result.status = JobStatus::error;
        result.message = not_enough_memory("writing and comparing this job");
    } catch (const std::exception& error) {
        result.status = JobStatus::error;
        result.message = error.what();
    }
    Seconds& times = result.times;
    times.write += watch.seconds();
    times.total = times.load + times.build + times.render + times.write;
    return result;
}

}  // namespace ibl
