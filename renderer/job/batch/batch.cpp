#include "job/batch/batch.hpp"

#include <deque>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compare/mask.hpp"
#include "core/files.hpp"
#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "core/temporary.hpp"
#include "core/text.hpp"
#include "device/driver_care.hpp"
#include "ibl/error.hpp"
#include "job/batch/renderer.hpp"
#include "job/batch/video.hpp"
#include "job/output/outputs.hpp"
#include "job/output/saving.hpp"
#include "job/team/team.hpp"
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

void check_frames(const BatchOptions& options, const WarningSink& warn) {
    const auto require = [](bool holds, const char* message) {
        if (!holds) throw InputError(message);
    };
    const bool turns = options.turntable_frames > 0;
    require(options.turntable_frames >= 0, "--turntable: expected a number of frames");
    require(options.views >= 0, "--views: expected a number of views");
    require(options.views == 0 || !turns, "give either --views or --turntable, not both");
    require(options.fps > 0 && options.fps <= 1e4, "--fps: expected a number above 0, up to 10000");
    const auto [first, last] = options.frames.value_or(FrameRange());
    require(first >= 1 && first <= last, "--frames: expected FIRST:LAST, counted from 1, such as 1:24");
    require(!options.frames || (turns ? last <= options.turntable_frames : options.plays_animation),
            "--frames must be among those of --animation or --turntable");
    require(!options.video || turns || options.plays_animation || options.views > 0,
            "--video needs --animation or --turntable");
    require(!options.video || options.shard.count == 1, "--video needs all frames, so leave out --shard");
    if (options.cameras && turns && options.turned != TurntablePart::camera)
        warn("--cameras: this turntable's camera stands still; for one that moves, add --turn camera");
}

/// Checked, and with what one option implies for the others.
BatchOptions settled(BatchOptions options, Engine& engine, const WarningSink& warn) {
    const ImageFormat format = output_format(path_from_utf8(fmt::format("--format {}", options.extension)));
    if (const auto [index, count] = options.shard; index >= count)
        throw InputError(fmt::format("--shard {}/{}: expected I/N with I from 0 to N-1, such as 0/4", index, count));
    check_frames(options, warn);
    options.update_golden |= options.rewrite_golden;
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

/// What the devices of one batch share.
class BatchRun {
public:
    BatchRun(Engine& lead, const BatchOptions& options, const std::vector<PlannedJob>& jobs, const Observer& observer,
             const JobSink& on_result)
        : options_(options),
          jobs_(jobs),
          team_(lead, jobs.size(), observer),
          warn_(team_.observer().warn),
          on_result_([this, &on_result](const JobResult& result) { team_.alone([&] { on_result(result); }); }),
          sheet_(sheet_for(jobs, options)),
          pictures_(resolved(options.output_folder)),
          report_{.has_goldens = options.golden_folder && !options.update_golden,
                  .jobs = std::vector<JobResult>(jobs.size())} {
        if (options.video) video_.emplace(*options.video, options.fps);
        claim_drivers();
        const std::vector<DeviceInfo> devices = list_devices();
        std::vector<std::string> names;
        for (const Engine* member : team_.members())
            names.push_back(choose_device(devices, member->device_spec()).name);
        report_.device = fmt::format("{}", fmt::join(names, ", "));
        lead_ = choose_device(devices, lead.device_spec());
    }

    void render(Engine& lead, const ImageWriter& writer) {
        team_.run([&](Engine& member) {
            if (&member == &lead) return work(member, writer);
            work(member, ImageWriter(member, options_.job.save, Observer().warn));
        });
    }

    BatchReport conclude(double seconds, const std::vector<std::filesystem::path>& orphans) {
        report_.orphans = orphans;
        report_.seconds = seconds;
        Saving saving;
        if (const auto& file = options_.junit_report) saving.attempt(*file, [&] { write_junit(*file, report_); });
        if (const auto& file = options_.html_report) saving.attempt(*file, [&] { write_html(*file, report_); });
        if (const auto& file = options_.sheet)
            saving.attempt(*file, [&] { write_image(*file, sheet_.value().draw(warn_)); });
        const std::optional<double> fps = options_.plays_animation ? std::optional(options_.fps) : std::nullopt;
        if (const auto& file = options_.cameras) saving.attempt(*file, [&] { write_transforms(*file, report_, fps); });
        if (const auto& file = options_.video; file && report_.count(JobStatus::error) > 0) {
            warn_(fmt::format("{}: it is not written, as some of its frames have failed", to_utf8(*file)));
        } else if (file) {
            saving.attempt(*file, [&] { video_.value().write(); });
        }
        saving.finish();
        return std::move(report_);
    }

private:
    void work(Engine& member, const ImageWriter& writer) {
        member.device();
        BatchRenderer renderer(member, writer, jobs_, options_, warn_, lead_);
        Deliveries deliveries(report_, on_result_);
        try {
            for (std::optional<std::size_t> index = team_.take(member); index;) {
                const std::optional<std::size_t> next = team_.take_ahead(member);
                const Stopwatch watch;
                std::future<JobResult> result = start_job(member, renderer, writer, *index, next);
                deliveries.add(jobs_[*index], watch.seconds(), std::move(result));
                team_.finish(*index);
                index = next ? next : team_.take(member);
            }
        } catch (const DeviceError&) {
            deliveries.wait_until_at_most(0);
            throw;
        }
        deliveries.wait_until_at_most(0);
    }

    std::future<JobResult> start_job(Engine& member, BatchRenderer& renderer, const ImageWriter& writer,
                                     std::size_t index, std::optional<std::size_t> next) try {
        const Observer observer = team_.observer_for(index);
        if (observer.cancelled())
            throw Interrupted(fmt::format("interrupted after {} of {} jobs", index, jobs_.size()));
        const PlannedJob& job = jobs_[index];
        DevelopedJob developed = renderer.develop(index, next, observer);
        observer.progress(1);
        if (sheet_) team_.alone([&] { sheet_.value().set(job.place, developed.shown_render.value()); });
        if (video_) video_->set(job.place, developed.shown_render.value());
        if (!options_.html_report) developed.shown_render.reset();
        return std::async(thread_if_possible, deliver_job, std::move(developed), std::cref(job), std::cref(options_),
                          std::cref(writer), pictures_.path(), warn_);
    } catch (const Interrupted&) {
        throw;
    } catch (const DeviceError& error) {
        if (team_.lets_go(member)) throw;
        report_.device_failed = true;
        return failure(error.what());
    } catch (const std::bad_alloc&) {
        return failure(not_enough_memory("this job"));
    } catch (const std::exception& error) {
        return failure(error.what());
    }

    const BatchOptions& options_;
    const std::vector<PlannedJob>& jobs_;
    Team team_;
    WarningSink warn_;
    JobSink on_result_;
    std::optional<Sheet> sheet_;
    std::optional<Video> video_;
    TemporaryFolder pictures_;  ///< holds the report's until the page is written
    DeviceInfo lead_;
    BatchReport report_;
};

}  // namespace

BatchReport run_batch(Engine& engine, const BatchOptions& given, const Observer& observer, const JobSink& on_result) {
    const Stopwatch total;
    const BatchOptions options = settled(given, engine, observer.warn);
    engine.check(options.job.render);
    const ImageWriter writer(engine, options.job.save, observer.warn);
    std::vector<std::filesystem::path> also_read = writer.inputs();
    if (options.compare.mask) also_read.push_back(*options.compare.mask);
    const auto [jobs, orphans] = plan_batch(options, also_read, observer.warn);
    check_writable(options.output_folder / ".ibl-probe");
    if (options.update_golden) check_writable(options.golden_folder.value() / ".ibl-probe");
    for (const auto& file : {options.html_report, options.junit_report, options.cameras}) {
        if (file) check_writable(*file);
    }
    BatchRun run(engine, options, jobs, observer, on_result);
    run.render(engine, writer);
    return run.conclude(total.seconds(), orphans);
}

}  // namespace ibl
