#include "job/batch/batch.hpp"

#include <deque>

#include <fmt/format.h>

#include "compare/mask.hpp"
#include "core/files.hpp"
#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "core/temporary.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "job/batch/renderer.hpp"
#include "job/output/outputs.hpp"
#include "job/output/saving.hpp"
#include "report/sheet.hpp"

namespace ibl {
namespace {

/// Jobs that are being written and compared. Few, so that memory does not grow when the disk is slower than the device.
class Deliveries {
public:
    Deliveries(BatchReport& report, const JobSink& on_result) : report_(report), on_result_(on_result) {}

    void add(const PlannedJob& job, double seconds, std::future<JobResult> result) {
        pending_.push_back({&job, seconds, std::move(result)});
        wait_until_at_most(2);
    }

    void wait_until_at_most(std::size_t count) {
        for (; pending_.size() > count; pending_.pop_front()) {
            auto& [job, seconds, future] = pending_.front();
            JobResult& result = report_.jobs[job->place] = future.get();
            result.name = job->name;
            result.scene = job->scene_name;
            result.map = job->map_name;
            result.frame = job->frame;
            result.varied = job->varied;
            result.seconds = seconds;
            on_result_(result);
        }
    }

private:
    struct Pending {
        const PlannedJob* job;
        double seconds;
        std::future<JobResult> result;
    };

    BatchReport& report_;
    const JobSink& on_result_;
    std::deque<Pending> pending_;
};

std::future<JobResult> failure(std::string message) {
    std::promise<JobResult> result;
    result.set_value({.status = JobStatus::error, .message = std::move(message)});
    return result.get_future();
}

/// Checked, and with what one option implies for the others.
BatchOptions settled(BatchOptions options, Engine& engine, const WarningSink& warn) {
    const ImageFormat format = output_format(path_from_utf8(fmt::format("--format {}", options.extension)));
    if (const auto [index, count] = options.shard; index >= count)
        throw InputError(fmt::format("--shard {}/{}: expected I/N with I from 0 to N-1, such as 0/4", index, count));
    if (options.turntable_frames < 0) throw InputError("--turntable: expected a number of frames");
    if (options.update_golden && !options.golden_folder) throw InputError("--update-golden needs --golden DIR");
    options.job = with_backplate_settled(with_look_finished(options.job, engine), !is_linear(format), warn);
    warn_of_lost_layers(options.job.render, format == ImageFormat::exr || options.golden_folder, warn);
    if (options.compare.mask) read_mask(*options.compare.mask);  // so that a bad one costs no render
    if (options.golden_folder) options.job.render.layers.variance = true;
    return options;
}

std::optional<Sheet> sheet_for(const std::vector<PlannedJob>& jobs, const BatchOptions& options) {
    if (!options.sheet) return std::nullopt;
    check_is_for_screens(*options.sheet, "the sheet");
    check_writable(*options.sheet);
    std::vector<std::vector<std::string>> labels(jobs.size());
    for (const PlannedJob& job : jobs) labels[job.place] = job.labels;
    return Sheet(std::move(labels));
}

}  // namespace

BatchReport run_batch(Engine& engine, const BatchOptions& given, const Observer& observer, const JobSink& on_result) {
    const Stopwatch total;
    const BatchOptions options = settled(given, engine, observer.warn);
    engine.check(options.job.render);
    const ImageWriter writer(engine, options.job.save, observer.warn);
    std::vector<std::filesystem::path> also_read = writer.inputs();
    if (options.compare.mask) also_read.push_back(*options.compare.mask);
    const std::vector<PlannedJob> jobs = plan_batch(options, also_read, observer.warn);
    check_writable(options.output_folder / ".ibl-probe");
    if (options.update_golden) check_writable(options.golden_folder.value() / ".ibl-probe");
    if (options.html_report) check_writable(*options.html_report);
    if (options.junit_report) check_writable(*options.junit_report);
    std::optional<Sheet> sheet = sheet_for(jobs, options);

    BatchRenderer renderer(engine, writer, jobs, options, observer.warn);
    BatchReport report{.device = engine.device().info().name,
                       .has_goldens = options.golden_folder && !options.update_golden,
                       .jobs = std::vector<JobResult>(jobs.size())};
    // Holds the report's pictures until the page is written.
    const TemporaryFolder pictures(resolved(options.output_folder));
    Deliveries deliveries(report, on_result);
    for (std::size_t index = 0; index < jobs.size(); ++index) {
        if (observer.cancelled()) throw Interrupted(fmt::format("interrupted after {} of {} jobs", index, jobs.size()));
        Observer of_job = observer;
        of_job.progress = [&](double share) {
            observer.progress((static_cast<double>(index) + share) / static_cast<double>(jobs.size()));
        };
        const Stopwatch watch;
        std::future<JobResult> result;
        try {
            DevelopedJob developed = renderer.develop(index, of_job);
            if (sheet) sheet->set(jobs[index].place, developed.shown_render.value());
            if (!options.html_report) developed.shown_render.reset();
            result = std::async(thread_if_possible, deliver_job, std::move(developed), std::cref(jobs[index]),
                                std::cref(options), std::cref(writer), pictures.path(), observer.warn);
        } catch (const Interrupted&) {
            throw;
        } catch (const DeviceError& error) {
            report.device_failed = true;
            result = failure(error.what());
        } catch (const std::bad_alloc&) {
            result = failure(not_enough_memory("this job"));
        } catch (const std::exception& error) {
            result = failure(error.what());
        }
        deliveries.add(jobs[index], watch.seconds(), std::move(result));
    }
    deliveries.wait_until_at_most(0);

    report.seconds = total.seconds();
    Saving saving;
    if (const auto& file = options.junit_report) saving.attempt(*file, [&] { write_junit(*file, report); });
    if (const auto& file = options.html_report) saving.attempt(*file, [&] { write_html(*file, report); });
    if (sheet)
        saving.attempt(options.sheet.value(), [&] { write_image(options.sheet.value(), sheet->draw(observer.warn)); });
    saving.finish();
    return report;
}

}  // namespace ibl
