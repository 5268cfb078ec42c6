#include "job/batch_renderer.hpp"

#include <fmt/core.h>

#include "core/hash.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "job/outputs.hpp"
#include "job/recipe.hpp"
#include "post/display.hpp"

namespace ibl {

BatchRenderer::BatchRenderer(const std::vector<PlannedJob>& jobs, const BatchOptions& options, const WarningSink& warn)
    : jobs_(jobs),
      options_(options),
      warn_(warn),
      backplate_(read_backplate(options.render.backplate, warn)),
      device_(options.render.device) {
    if (backplate_) backplate_hash_ = Hasher().add_value(backplate_->width).add_values(backplate_->rgb).hex();
    read_ahead(0);
}

Scene BatchRenderer::read_scene(const PlannedJob& job) const {
    std::vector<Override> overrides = options_.render.overrides;
    if (!job.map_name.empty()) overrides.push_back({"environment.file", to_utf8(job.map_file), "--environments", true});
    Scene scene = load_scene(job.scene_file, overrides, job.frame > 1 ? Observer().warn : warn_);
    if (job.frame > 0) turn(scene, options_.turned, 360.0 * (job.frame - 1) / options_.turntable_frames);
    return scene;
}

BatchRenderer::Files BatchRenderer::read_files(const PlannedJob& job) const {
    Files files{read_scene(job)};
    if (!options_.golden_folder || options_.update_golden) return files;
    const std::filesystem::path golden = golden_of(job, options_);
    try {
        files.golden = read_image(golden, ImageContent::everything, warn_);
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
    if (index >= jobs_.size()) return;
    const PlannedJob& job = jobs_[index];
    next_files_ = std::async(std::launch::async, [this, &job] { return read_files(job); });
    if (!job.map_file.empty() && (index == 0 || job.map_file != jobs_[index - 1].map_file)) {
        next_map_ = std::async(std::launch::async, [this, &job] { return read_map({.file = job.map_file}, warn_); });
    }
}

/// A bad map fails each of its jobs, and is read only once.
void BatchRenderer::take_map(std::future<MapFile> file) {
    map_.reset();
    map_fault_ = nullptr;
    try {
        map_.emplace(load_map(device_, file.get(), options_.render.form, warn_));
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

/// A turntable is exposed as its first frame, even where that is in another shard or was skipped.
double BatchRenderer::stops_for(const PlannedJob& job, const Scene& scene, const Image& image,
                                const Observer& observer) {
    if (scene.film.exposure) return *scene.film.exposure;
    if (job.frame == 0) return measure_exposure(device_, image).auto_stops;
    if (const std::string turntable = job.name.substr(0, job.name.rfind('.')); turntable != turntable_) {
        PlannedJob first = job;
        first.frame = 1;
        const RenderRequest& request = options_.render.request;
        const auto first_image = [&] {
            return render_scene(device_, read_scene(first), *map_,
                                {.range = request.range,
                                 .time_limit = request.time_limit,
                                 .noise = request.noise,
                                 .denoiser = request.denoiser},
                                observer)
                .image;
        };
        turntable_stops_ =
            (job.frame == 1 ? measure_exposure(device_, image) : measure_exposure(device_, first_image())).auto_stops;
        turntable_ = turntable;
    }
    return turntable_stops_;
}

void BatchRenderer::add_pictures(const PlannedJob& job, const Scene& scene, DevelopedJob& developed,
                                 const Observer& observer) {
    const ImageFormat format = output_format(developed.result.output);
    const bool skipped = developed.result.status == JobStatus::skipped;
    if (developed.image.from_integers) {
        // A skipped PNG or JPEG has been exposed already.
        if (options_.html_report)
            developed.shown_render = to_display(device_, developed.image, {.tonemap = Tonemap::clip});
        return;
    }
    const bool needs_output = !is_linear(format) && !skipped;
    if (!needs_output && !options_.html_report) return;
    const DisplaySettings shown{stops_for(job, scene, developed.image, observer), scene.film.tonemap, false,
                                backplate_ ? &*backplate_ : nullptr};
    if (needs_output)
        developed.output_picture = to_display(
            device_, developed.image, {shown.stops, shown.tonemap, format == ImageFormat::jpeg, shown.backplate});
    if (!options_.html_report) return;
    developed.shown_render = to_display(device_, developed.image, shown);
    if (developed.golden) developed.shown_golden = to_display(device_, *developed.golden, shown);
}

DevelopedJob BatchRenderer::develop(std::size_t index, const Observer& observer) {
    const PlannedJob& job = jobs_[index];
    std::future<Files> reading = std::move(next_files_);
    if (next_map_.valid()) take_map(std::move(next_map_));
    reading.wait();
    read_ahead(index + 1);

    Files files = reading.get();
    const Scene& scene = files.scene;
    if (job.map_file.empty())
        take_map(std::async(std::launch::deferred, [&] { return read_map(scene.environment, warn_); }));
    if (map_fault_) std::rethrow_exception(map_fault_);

    const std::vector<std::filesystem::path> outputs = outputs_of(job, options_);
    DevelopedJob developed{.result = {.output = outputs.front()},
                           .recipe = recipe_of(scene, *map_, options_.render, device_.info()) + backplate_hash_,
                           .golden = std::move(files.golden),
                           .golden_fault = std::move(files.golden_fault)};
    if (std::optional<Image> existing =
            options_.skip_existing ? existing_output(job, developed.recipe) : std::nullopt) {
        developed.image = std::move(*existing);
        developed.result.status = JobStatus::skipped;
        developed.result.message = "up to date";
    } else {
        RenderRequest request = options_.render.request;
        request.checkpoint = job.checkpoint;
        check_render_outputs(outputs, request.checkpoint, {job.scene_file, options_.render.backplate.value_or("")},
                             scene);
        Rendered rendered = render_scene(device_, scene, *map_, request, observer);
        if (rendered.interrupted) save_interrupted(outputs.front(), rendered.image, warn_);
        developed.image = std::move(rendered.image);
    }
    add_pictures(job, scene, developed, observer);
    return developed;
}

}  // namespace ibl
