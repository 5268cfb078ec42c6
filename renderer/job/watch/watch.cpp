#include "job/watch/watch.hpp"

#include <bit>
#include <limits>
#include <set>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/memory.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "job/output/outputs.hpp"
#include "job/progressive/progressive.hpp"
#include "job/warm/warm.hpp"
#include "job/watch/watched_files.hpp"

namespace ibl {
namespace {

class Watch {
public:
    Watch(Engine& engine, RenderJob job, const Observer& observer, const WatchEvents& events)
        : engine_(engine), job_(std::move(job)), observer_(observer), events_(events) {
        files_.add(job_.scene_file);
        files_.add(job_.options.save.backplate.value_or(""));
        files_.add(job_.options.save.ocio_config.value_or(""));
        if (!job_.options.render.kernels) job_.options.render.kernels = Kernels::general;
    }

    [[noreturn]] void run() {
        while (!observer_.cancelled()) {
            const Stopwatch attempt;
            // A scene that failed may name files that are not watched yet, so it is tried again from time to time.
            const double patience = try_to_render() ? std::numeric_limits<double>::infinity()
                                                    : std::clamp(10 * attempt.seconds(), 0.3, 10.0);
            for (const Stopwatch waiting; !should_stop() && waiting.seconds() < patience;) WatchedFiles::pause();
            if (files_.have_changed()) {
                last_fault_.clear();
                warnings_.clear();
                is_outdated_ = true;
            }
            files_.settle(observer_);
        }
        throw Interrupted("the watch was ended" + what_is_unfinished());
    }

private:
    struct Written {
        unsigned samples = 0;
        unsigned wanted = 0;
        bool is_final = false;
    };

    bool should_stop() const { return observer_.cancelled() || files_.have_changed(); }

    /// Follows the last words of the watch.
    std::string what_is_unfinished() const {
        if (!written_) return " before its first picture";
        const std::string outputs =
            to_utf8(job_.outputs.front()) + (job_.outputs.size() > 1 ? ", like the other outputs," : "");
        if (!written_->is_final) {
            return fmt::format("; {} is unfinished: it is a coarse picture, with {} of {} samples", outputs,
                               written_->samples, written_->wanted);
        }
        return is_outdated_ ? fmt::format("; {} is from before the last change", outputs) : "";
    }

    bool try_to_render() {
        std::string fault;
        try {
            render();
        } catch (const InputError& error) {
            fault = error.what();
        } catch (const std::bad_alloc&) {
            fault = not_enough_memory("this scene");
        }
        if (!fault.empty() && fault != last_fault_ && !files_.have_changed() && events_.fault) events_.fault(fault);
        last_fault_ = fault;
        return fault.empty();
    }

    void render() {
        const Stopwatch since_edit;
        const Observer quiet{[&](const std::string& warning) {
                                 if (warnings_.insert(warning).second) observer_.warn(warning);
                             },
                             observer_.progress, [&] { return should_stop(); }, observer_.building};
        // Until it is replaced, the last one keeps its models and textures in memory.
        const Scene& scene = render_.emplace(engine_, std::make_shared<Scene>(job_.load(quiet.warn)), true).scene();
        files_.add_those_of(scene);
        const ImageWriter writer(engine_, job_.options.save, quiet.warn);
        if (const auto& view = writer.view()) {
            for (const auto& file : view->files()) files_.add(file);
        }
        // Before the first picture, so that no later step and no edit waits for a compiler.
        if (!has_kernels_ && job_.options.render.kernels == Kernels::general) {
            warm_for(engine_, scene, job_.options.render, {.warn = quiet.warn, .building = observer_.building});
            has_kernels_ = true;
        }

        constexpr unsigned samples_at_first = 1 << 20;
        constexpr unsigned growth = 8;
        const auto all = static_cast<unsigned>(scene.render.integrator == Integrator::path ? scene.render.samples : 1);
        const unsigned first = std::bit_floor(
            std::max(samples_at_first / static_cast<unsigned>(scene.film.width * scene.film.height), 1U));
        for (unsigned samples = std::min(first, std::max(all / 4, 1U));;
             samples = 2 * growth * samples > all ? all : growth * samples) {
            const bool is_final = samples == all;
            Observer of_step = quiet;
            if (!is_final) of_step.warn = Observer().warn;
            const RenderOptions options = is_final ? job_.options.render : for_unfinished_picture(job_.options.render);
            Rendered rendered = !is_final && samples <= first ? render_->draft(1, samples, options, of_step)
                                                              : render_->refine(samples, options, of_step);
            if (rendered.interrupted) return;
            require_finished(rendered, job_.outputs.front(), of_step.warn);
            if (!is_final) rendered.image.attributes["ibl:unfinished"] = fmt::format("{} of {} samples", samples, all);
            RenderReport report = job_.save(engine_, writer, rendered, scene.film);
            written_ = {samples, all, is_final};
            is_outdated_ = false;
            report.seconds.total = since_edit.seconds();
            if (events_.picture) events_.picture(report, is_final);
            if (is_final) return;
        }
    }

    Engine& engine_;
    RenderJob job_;
    const Observer& observer_;
    const WatchEvents& events_;
    WatchedFiles files_;
    std::optional<ProgressiveRender> render_;
    bool has_kernels_ = false;
    std::optional<Written> written_;  ///< what the outputs hold
    bool is_outdated_ = false;        ///< whether a file has changed since
    std::string last_fault_;
    std::set<std::string> warnings_;  ///< since the last edit
};

}  // namespace

void run_watch(Engine& engine, const std::filesystem::path& scene_file,
               const std::vector<std::filesystem::path>& outputs, const JobOptions& given, const Observer& observer,
               const WatchEvents& events) {
    if (given.render.checkpoint || given.render.range)
        throw InputError("--watch starts anew at each change: leave out --checkpoint and --sample-range");
    RenderJob job(engine, scene_file, outputs, given, observer.warn);
    readable_size(scene_file);
    check_outputs(job.outputs, {scene_file});
    Watch(engine, std::move(job), observer, events).run();
}

}  // namespace ibl
