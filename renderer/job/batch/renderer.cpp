#include "job/batch/renderer.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "image/provenance.hpp"
#include "job/batch/blank.hpp"
#include "job/batch/frames.hpp"
#include "job/batch/recipe.hpp"
#include "job/output/outputs.hpp"
#include "job/shot/estimator.hpp"
#include "job/shot/resuming.hpp"
#include "loader/file_kinds.hpp"
#include "loader/scene_loader.hpp"
#include "post/exposure.hpp"
#include "scene/camera_matrices.hpp"
#include "scene/material_traits.hpp"

namespace ibl {
namespace {

bool may_cast_caustics(const Scene& scene) {
    return !scene.render.caustics && std::ranges::any_of(scene.materials, casts_caustics);
}

}  // namespace

BatchRenderer::BatchRenderer(Engine& engine, const ImageWriter& writer, const std::vector<PlannedJob>& jobs,
                             const BatchOptions& options, const WarningSink& warn, DeviceInfo lead)
    : engine_(engine),
      writer_(writer),
      jobs_(jobs),
      options_(options),
      warn_(warn),
      device_(std::move(lead)),
      writer_hash_(writer.inputs_hash()) {}

Scene BatchRenderer::read_scene(const PlannedJob& job) const {
    return load_scene(job.scene_file, overrides_of(job, options_), warn_, {}, options_.job.allowed_folders);
}

BatchRenderer::Files BatchRenderer::read_files(const PlannedJob& job, const std::shared_future<Scene>& still) const {
    const Scene& loaded = still.get();
    Files files{still};
    if (job.frame > 0) files.frame = scene_of_frame(loaded, job, job.frame, options_);
    if (!options_.golden_folder || options_.rewrite_golden) return files;
    const std::filesystem::path golden = golden_of(job, options_);
    try {
        files.golden = read_image(golden, ImageContent::as_stored, warn_);
    } catch (const InputError& error) {
        std::error_code unknown;
        const std::string cause =
            std::filesystem::exists(golden, unknown) ? error.what() : to_utf8(golden) + ": the golden is missing";
        files.golden_fault =
            cause + ". If the render is right, make it the golden: run this again with --update-golden";
    }
    return files;
}

void BatchRenderer::read_ahead(std::size_t index) {
    const PlannedJob& job = jobs_[index];
    const PlannedJob* last = std::exchange(last_read_, &job);
    const bool has_new_map = last == nullptr || job.map_file != last->map_file;
    if (has_new_map || job.scene_file != last->scene_file || job.scene_name != last->scene_name)
        next_still_ = std::async(std::launch::deferred, [this, &job] { return read_scene(job); });
    next_files_ = std::async(thread_if_possible, [this, &job, still = next_still_] { return read_files(job, still); });
    if (has_new_map && !job.map_file.empty() && !preset_called(job.map_file))
        next_map_ = engine_.start_reading_map({.file = job.map_file}, options_.job.render, warn_);
}

/// A bad map fails each of its jobs, and is read only once.
void BatchRenderer::take_next_map() {
    map_fault_ = nullptr;
    try {
        map_ = &engine_.take_map(std::exchange(next_map_, std::nullopt).value(), warn_);
    } catch (const DeviceError&) {
        // It is met again when the job asks for its map.
    } catch (const std::exception&) {
        map_fault_ = std::current_exception();
    }
}

std::optional<Image> BatchRenderer::existing_output(const PlannedJob& job, const std::string& recipe) const {
    std::optional<Image> image;
    for (const auto& output : outputs_of(job, options_)) {
        image = read_if_made_by(output, recipe);
        if (!image) break;
    }
    return image;
}

/// All frames are exposed as the first, even where that is in another shard or was skipped.
double BatchRenderer::meter(const PlannedJob& job, const Scene& still, const Image& image, const Observer& observer) {
    const auto stops_of = [&](const Image& metered) { return measure_exposure(engine_.device(), metered).auto_stops; };
    if (job.frame == 0) return stops_of(image);
    if (const std::string turntable = job.name.substr(0, job.name.rfind('.')); turntable != turntable_) {
        RenderOptions color_only = options_.job.render;
        color_only.layers = {};
        color_only.checkpoint.reset();
        const Scene first = scene_of_frame(still, job, 1, options_);
        turntable_stops_ = job.frame == 1 ? stops_of(image)
                                          : stops_of(render_shot(engine_, {first, *map_}, color_only, observer).image);
        turntable_ = turntable;
    }
    return turntable_stops_;
}

void BatchRenderer::add_pictures(const PlannedJob& job, const Files& files, DevelopedJob& developed,
                                 const Observer& observer) {
    const Image& image = developed.image;
    const Film& film = files.scene().film;
    std::optional<double> stops;
    const ImageWriter::Meter meter_once = [&] {
        if (!stops) stops = meter(job, files.still.get(), image, observer);
        return *stops;
    };
    if (developed.result.status != JobStatus::skipped) {
        for (const auto& output : outputs_of(job, options_))
            developed.outputs.push_back(writer_.develop(output, image, film, meter_once));
    }
    if (!options_.html_report && !options_.sheet && !options_.video) return;
    // A skipped PNG or JPEG has been exposed already.
    const DisplaySettings shown =
        image.from_integers ? DisplaySettings{.tonemap = Tonemap::clip} : writer_.settings_for(image, film, meter_once);
    developed.shown_render = to_display(engine_.device(), image, shown);
    if (developed.golden && options_.html_report)
        developed.shown_golden = to_display(engine_.device(), *developed.golden, shown);
}

DevelopedJob BatchRenderer::develop(std::size_t index, std::optional<std::size_t> next, const Observer& observer) {
    const PlannedJob& job = jobs_[index];
    Stopwatch watch;
    if (last_read_ != &job) read_ahead(index);
    std::future<Files> reading = std::move(next_files_);
    if (next_map_) take_next_map();
    reading.wait();
    if (next) read_ahead(*next);

    Files files = reading.get();
    DevelopedJob developed = develop_files(job, files, watch, observer);
    // A new golden is made with today's defaults, not with those that the old one was compared under.
    if (options_.update_golden && developed.follows_golden &&
        !compare_images(developed.image, developed.golden.value(), options_.compare).agree)
        return develop_files(job, files, watch, observer);
    return developed;
}

/// It takes the golden out of `files`.
DevelopedJob BatchRenderer::develop_files(const PlannedJob& job, Files& files, Stopwatch& watch,
                                          const Observer& observer) {
    const Scene& scene = files.scene();
    if (map_fault_ && !job.map_file.empty() && !preset_called(job.map_file)) std::rethrow_exception(map_fault_);
    // The one that was read ahead, unless the scene's layout asks for another reading of it.
    map_ = &engine_.map_for(scene.environment, options_.job.render, warn_);
    Observer of_scene = observer;
    of_scene.warn = [&](const std::string& message) {
        const auto [named, is_new] = render_warnings_.insert(to_utf8(job.scene_file) + ": " + message);
        if (is_new) observer.warn(*named);
    };
    Shot asked(scene, *map_, false);
    if (files.golden) asked.golden = read_provenance(*files.golden);
    const std::optional<Scene> earlier = with_earlier_defaults(asked, {}, of_scene.warn);
    if (earlier) map_ = &engine_.map_for(earlier->environment, options_.job.render, warn_);
    Shot shot(earlier ? *earlier : scene, *map_);
    shot.golden = asked.golden;
    shot.reports_light_cut = false;

    const std::vector<std::filesystem::path> outputs = outputs_of(job, options_);
    JobOptions with_values = options_.job;
    std::ranges::copy(job.varied, std::back_inserter(with_values.overrides));
    DevelopedJob developed{.result = {.output = outputs.front(),
                                      .camera = describe_camera(scene.camera, scene.film),
                                      .width = scene.film.width,
                                      .height = scene.film.height},
                           .recipe = recipe_of(shot, with_values, device_) + writer_hash_,
                           .golden = std::exchange(files.golden, std::nullopt),
                           .golden_fault = std::move(files.golden_fault)};
    developed.follows_golden =
        developed.golden && (earlier || (shot.golden && !shot.golden->has_photons && may_cast_caustics(scene)));
    Seconds& times = developed.result.times;
    std::optional<Image> existing = options_.skip_existing ? existing_output(job, developed.recipe) : std::nullopt;
    // The recipe leaves out what the golden asks for, which changes nothing in a scene without caustics.
    if (existing && (choose_estimator(shot, {}, warn_) != Estimator::paths || !has_photons(*existing))) {
        developed.image = std::move(*existing);
        developed.result.status = JobStatus::skipped;
        developed.result.message = "up to date";
    } else {
        RenderOptions options = options_.job.render;
        options.checkpoint = job.checkpoint;
        check_render_outputs(outputs, options.checkpoint, {job.scene_file}, scene);
        Rendered rendered = render_shot(engine_, shot, options, of_scene);
        require_finished(rendered, outputs.front(), warn_);
        developed.image = std::move(rendered.image);
        developed.checkpoint_fault = std::move(rendered.checkpoint_fault);
        times = rendered.facts.seconds;
        if (const std::string blank = blankness_of(engine_, shot.scene, developed.image); !blank.empty())
            developed.image.attributes[blank_attribute] = blank;
    }
    if (const auto blank = developed.image.attributes.find(blank_attribute); blank != developed.image.attributes.end())
        developed.result.blank = blank->second == "empty" ? "empty" : "dark";
    times.load = watch.lap() - times.build - times.render;
    add_pictures(job, files, developed, of_scene);
    times.write = watch.lap();
    return developed;
}

}  // namespace ibl
