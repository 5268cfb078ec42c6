#include "ibl/render.hpp"

#include <utility>

#include "api/contents.hpp"
#include "compute/matmul.hpp"
#include "compute/reduction.hpp"
#include "core/files.hpp"
#include "core/stopwatch.hpp"
#include "core/version.hpp"
#include "device/driver_care.hpp"
#include "device/driver_crash.hpp"
#include "image/image_file.hpp"
#include "job/bake/bake.hpp"
#include "job/batch/batch.hpp"
#include "job/diagnose/diagnose.hpp"
#include "job/export/export.hpp"
#include "job/library/material_sheet.hpp"
#include "job/merge/merge.hpp"
#include "job/output/image_writer.hpp"
#include "job/output/outputs.hpp"
#include "job/relight/relight.hpp"
#include "job/render/render.hpp"
#include "job/render/saved_map.hpp"
#include "job/salvage/salvage.hpp"
#include "job/selftest/selftest.hpp"
#include "job/shot/shot.hpp"
#include "job/team/shared_render.hpp"
#include "job/warm/warm.hpp"
#include "job/watch/watch.hpp"
#include "scene/material_library.hpp"

namespace ibl {
namespace {

std::shared_ptr<Picture::Content> content_of(Rendered rendered, const Film& film, const WarningSink& warn) {
    if (!rendered.denoiser_fault.empty()) warn(rendered.denoiser_fault + "; the picture is left noisy");
    return std::make_shared<Picture::Content>(
        Picture::Content{std::move(rendered.image), film, rendered.interrupted, std::move(rendered.facts)});
}

}  // namespace

std::string_view library_version() { return version(); }

void tune_drivers() {
    give_driver_a_cache();
    have_driver_compile_once();
    watch_for_driver_crashes();
}

DeviceList find_devices(std::string_view device, const WarningSink& warn) {
    DeviceList list{list_devices()};
    try {
        list.chosen =
            choose_devices(list.devices, device.empty() ? default_device_spec() : std::string(device)).front();
    } catch (const DeviceError& error) {
        // This list is how one finds out what to ask for instead.
        or_silence(warn)(error.what());
    }
    return list;
}

void save_map(const std::filesystem::path& scene, const std::filesystem::path& output, const JobOptions& options,
              const WarningSink& warn) {
    save_map_of_scene(scene, output, options, or_silence(warn));
}

void export_scene(const std::filesystem::path& scene, const std::filesystem::path& output, const JobOptions& options,
                  const WarningSink& warn) {
    run_export(scene, output, options, or_silence(warn));
}

Renderer::Renderer(std::string_view device, bool starts_now) : state_(std::make_unique<State>(device)) {
    if (starts_now) state_->engine.device();
}
Renderer::Renderer(std::string_view device) : Renderer(device, true) {}
Renderer Renderer::on_demand(std::string_view device) { return {device, false}; }
Renderer::~Renderer() {
    // Giving things back to such a driver may hang.
    if (drivers_are_inherited()) std::ignore = state_.release();
}
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;

std::string Renderer::device_name() const { return state_->engine.device().info().name; }

Picture Renderer::render(const LoadedScene& scene, const Observer& observer, const LayerChoice& layers) {
    return render_with(scene, {.layers = layers}, observer);
}

Picture Renderer::render_with(const LoadedScene& scene, const RenderOptions& options, const Observer& observer) {
    Engine& engine = state_->engine;
    const Scene& loaded = scene.content().scene;
    const Observer whole = with_defaults(observer);
    engine.check(options);
    if (options.checkpoint) check_writable(*options.checkpoint);
    const Stopwatch watch;
    if (engine.team().size() > 1) {
        return Picture(content_of(render_together(engine, loaded, options, whole).rendered, loaded.film, whole.warn));
    }
    LoadedMap& map = engine.map_for(loaded.environment, options, whole.warn);
    const double map_seconds = watch.seconds();
    state_->late_hashes.turn_to(loaded);
    const bool hashes_now = options.checkpoint || !LateHashes::suit(loaded);
    Rendered rendered = render_shot(engine, {loaded, map, hashes_now}, options, whole);
    rendered.facts.seconds.load += map_seconds;
    rendered.facts.seconds.total += map_seconds;
    const auto content = content_of(std::move(rendered), loaded.film, whole.warn);
    if (!hashes_now) state_->late_hashes.add(content, loaded);
    return Picture(content);
}

Picture Renderer::refine(const LoadedScene& scene, unsigned samples, const RenderOptions& options,
                         const Observer& observer) {
    state_->engine.check(options);
    if (samples == 0 || options.checkpoint || options.range)
        throw InputError("refine needs at least one sample, and takes neither a checkpoint nor a range");
    const Scene& loaded = scene.content().scene;
    std::optional<ProgressiveRender>& render = state_->refined;
    if (!render || &render->scene() != &loaded)
        render.emplace(state_->engine, std::shared_ptr<const Scene>(std::make_shared<LoadedScene>(scene), &loaded),
                       true);
    const Observer whole = with_defaults(observer);
    return Picture(content_of(render->refine(samples, options, whole), loaded.film, whole.warn));
}

void Renderer::save(const Picture& picture, const std::filesystem::path& file, const WarningSink& warn) {
    save_with(picture, file, {}, warn);
}

void Renderer::save_with(const Picture& picture, const std::filesystem::path& file, const SaveOptions& options,
                         const WarningSink& warn) {
    const Picture::Content& content = picture.content();
    if (options.backplate) check_outputs({file}, {*options.backplate});
    if (output_format(file) == ImageFormat::exr) LateHashes::complete(content);
    const std::optional<Image> copy = LateHashes::incomplete_copy(content);
    ImageWriter(state_->engine, options, or_silence(warn)).save(file, copy ? *copy : content.image, content.film);
}

RenderReport Renderer::render_to_files(const std::filesystem::path& scene,
                                       const std::vector<std::filesystem::path>& outputs, const JobOptions& options,
                                       const Observer& observer) {
    return run_render_job(state_->engine, scene, outputs, options, with_defaults(observer));
}

void Renderer::watch(const std::filesystem::path& scene, const std::vector<std::filesystem::path>& outputs,
                     const JobOptions& options, const Observer& observer, const WatchEvents& events) {
    run_watch(state_->engine, scene, outputs, options, with_defaults(observer), events);
}

BatchReport Renderer::batch(const BatchOptions& options, const Observer& observer, const JobSink& on_result) {
    return run_batch(state_->engine, options, with_defaults(observer), [&](const JobResult& result) {
        if (on_result) on_result(result);
    });
}

std::vector<MaterialPreset> material_presets() {
    std::vector<MaterialPreset> presets;
    for (const LibraryMaterial& entry : library_materials())
        presets.push_back({entry.name, entry.family, entry.source});
    return presets;
}

void Renderer::material_sheet(const std::filesystem::path& file, const Observer& observer) {
    write_material_sheet(state_->engine, file, with_defaults(observer));
}

Diagnosis Renderer::diagnose(const std::filesystem::path& screenshot, const std::filesystem::path& scene,
                             const DiagnoseOptions& options, const Observer& observer) {
    return run_diagnosis(state_->engine, screenshot, scene, options, with_defaults(observer));
}

BakeReport Renderer::bake(const BakeOptions& options, const Observer& observer) {
    return run_bake(state_->engine, options, with_defaults(observer));
}

MergeReport Renderer::merge_to_files(const std::vector<std::filesystem::path>& parts,
                                     const std::vector<std::filesystem::path>& outputs, const SaveOptions& options,
                                     const WarningSink& warn) {
    return run_merge_job(state_->engine, parts, outputs, options, or_silence(warn));
}

std::vector<std::string> Renderer::relight(const std::filesystem::path& render, const std::vector<LightGain>& gains,
                                           const std::vector<std::filesystem::path>& outputs,
                                           const SaveOptions& options, const WarningSink& warn) {
    return run_relight(state_->engine, render, gains, outputs, options, or_silence(warn));
}

MergeReport Renderer::checkpoint_to_files(const std::filesystem::path& checkpoint, int width, int height,
                                          const std::vector<std::filesystem::path>& outputs, const SaveOptions& options,
                                          const WarningSink& warn) {
    return salvage_checkpoint(state_->engine, checkpoint, width, height, outputs, options, or_silence(warn));
}

void Renderer::warm(const Observer& observer) {
    for (Engine* member : state_->engine.team()) run_warm(*member, with_defaults(observer));
}

std::vector<SelftestResult> Renderer::selftest(const SelftestSink& on_result, const WarningSink& warn) {
    std::vector<SelftestResult> results;
    const SelftestSink keep = [&](const SelftestResult& result) {
        results.push_back(result);
        if (on_result) on_result(result);
    };
    const SelftestSubject subject = SelftestSubject::of(state_->engine, or_silence(warn));
    check_compute(subject, keep);
    check_renders(subject, keep);
    return results;
}

void Renderer::multiply(std::span<const float> a, std::span<const float> b, std::span<float> c, MatmulShape shape) {
    ibl::multiply(state_->engine.device(), a, b, c, shape);
}

Reduction Renderer::reduce(const Expression& expression, std::size_t count, std::span<const float> a,
                           std::span<const float> c) {
    return ibl::reduce(state_->engine.device(), expression, count, a, c);
}

}  // namespace ibl
