#include "job/shot/shot.hpp"

#include <numbers>

#include <fmt/format.h>

#include "core/layer_table.hpp"
#include "core/memory.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "ibl/error.hpp"
#include "image/cropping.hpp"
#include "image/light_layers.hpp"
#include "image/lobe_layers.hpp"
#include "image/overshoot.hpp"
#include "image/provenance.hpp"
#include "job/output/film_record.hpp"
#include "job/shot/building.hpp"
#include "job/shot/estimator.hpp"
#include "job/shot/finishing.hpp"
#include "job/shot/mended_faults.hpp"
#include "job/shot/resuming.hpp"
#include "post/white_balance.hpp"
#include "prepare/light_groups.hpp"
#include "prepare/map.hpp"
#include "render/bulk_geometry.hpp"
#include "render/passes.hpp"
#include "render/raycaster.hpp"
#include "render/sketch.hpp"
#include "render/variance.hpp"
#include "scene/background.hpp"
#include "scene/camera_matrices.hpp"
#include "scene/material_traits.hpp"

namespace ibl {
namespace {

SampleRange samples_to_render(const Scene& scene, const RenderOptions& options) {
    const auto samples = static_cast<unsigned>(scene.render.samples);
    const SampleRange range = options.range.value_or(SampleRange{0, samples});
    if (range.end <= samples) return range;
    throw InputError(
        fmt::format("--sample-range {}: the scene has only {} samples; raise --samples", to_string({range}), samples));
}

void check_region(const PixelRegion& region, const Film& film) {
    const auto [x, y, width, height] = region;
    if (x >= 0 && y >= 0 && width > 0 && height > 0 && width <= film.width - x && height <= film.height - y) return;
    throw InputError(
        fmt::format("--region {},{},{},{}: expected at least one pixel, and all within the picture of {} x {}", x, y,
                    width, height, film.width, film.height));
}

Image blank_image(const Scene& scene, const RenderOptions& options, std::span<const std::string> light_groups) {
    Image image{.width = scene.film.width, .height = scene.film.height};
    require_memory((4 + 3 * light_groups.size()) * sizeof(float) * image.pixel_count(),
                   fmt::format("a picture of {} x {}", image.width, image.height));
    image.rgb.resize(3 * image.pixel_count());
    image.alpha.resize(image.pixel_count());
    if (options.layers.variance || options.noise) {
        add_variance_layers(image,
                            {.color = true, .alpha = !scene.environment.visible, .groups = options.range.has_value()});
    }
    add_light_layers(light_groups, image);
    if (wants_layers_of(LayerSource::lobes, options)) add_lobe_layers(image);
    return image;
}

/// Two options look at a pixel's neighbours, so they need the whole picture.
std::optional<PixelRegion> traced_region(const RenderOptions& options) {
    return options.noise || options.denoise ? std::nullopt : options.region;
}

PassPlan plan_passes(const PathTracer& tracer, const Shot& shot, const Provenance& made, const RenderOptions& options) {
    PassPlan plan{.samples = made.sample_ranges.front(),
                  .time_limit = options.time_limit,
                  .noise = options.noise,
                  .region = traced_region(options),
                  .band_pixels = FilmBand::most_pixels_now(tracer.device().info()) / (1 + tracer.light_rows())};
    if (options.checkpoint) plan.checkpoint = checkpoint_for(shot, options, made);
    return plan;
}

Color light_on_subject(const Scene& scene, const Stage& stage, const DeviceMap& map) {
    const float intensity = stage.scene().settings().environment.intensity;
    return mean_of_map(map.image()) * (4 * std::numbers::pi_v<float> * intensity) + stage.local_light(scene);
}

RenderFacts facts_before_tracing(const DeviceInfo& device, const Shot& shot, const std::optional<Bounds>& bounds) {
    RenderFacts facts{.device = device.name,
                      .lanes = shot.map.form.lanes,
                      .texture = shot.map.form.storage,
                      .clamp = shot.scene.render.clamp,
                      .camera = describe_camera(shot.scene.camera, shot.scene.film)};
    if (bounds)
        facts.bounds =
            BoundingBox{{bounds->min.x, bounds->min.y, bounds->min.z}, {bounds->max.x, bounds->max.y, bounds->max.z}};
    return facts;
}

void begin_tracing(Stage& stage, const Shot& shot, const RenderOptions& options, KeptRender& kept,
                   const Observer& observer) {
    // Sketches take a few milliseconds, and what one that is cut short says must not be kept.
    const Observer patient{.warn = observer.warn};
    if (!shot.is_draft && stage.scene().has(Feature::PANES) && !gains_by_panes(stage.scene(), patient))
        stage.stop_at_panes();
    const Film& film = shot.scene.film;
    PathTracer& tracer =
        kept.tracer.emplace(stage, traced_region(options).value_or(PixelRegion{0, 0, film.width, film.height}));
    if (shot.is_draft) return tracer.learn_nothing();
    if (!shot.hashes.complete.empty()) kept.mended = mended_faults(shot.scene, stage, tracer, patient);
}

void finish_picture(Engine& engine, const Shot& shot, const RenderOptions& options, Rendered& rendered,
                    const Observer& observer) {
    const Scene& scene = shot.scene;
    Stage& stage = engine.stage();
    const bool has_catcher =
        scene.render.integrator != Integrator::raycast && std::ranges::any_of(scene.materials, catches_shadows);
    const bool overshoots = (has_catcher || glass_shows_background(scene)) && !options.range;
    // Until it is cut, the denoiser can tell a deep shadow's alpha from an object's.
    if (overshoots && options.denoise) lift_undershoot(rendered.image);
    if (has_catcher && !scene.environment.visible) rendered.image.attributes[shadows_attribute] = "alpha";
    if (!rendered.interrupted)
        rendered.interrupted =
            !add_layers_and_denoise(engine, stage, scene, options, shot.serial != 0, rendered, observer);
    if (overshoots) cut_overshoot(rendered.image);
    fit_light_layers(rendered.image);
    fit_lobe_layers(rendered.image);
    finish_lobe_layers(options, rendered.image);
    if (options.layers.lights || (scene.film.white_balance && !scene.film.white_balance->kelvin))
        record_light_color(light_on_subject(scene, stage, shot.map.on_device), rendered.image);
}

Rendered render_in_form(Engine& engine, const Shot& shot, Estimator estimator, const RenderOptions& options,
                        const Observer& observer) {
    const Scene& scene = shot.scene;
    const SampleRange range = shot.samples ? SampleRange{0, *shot.samples} : samples_to_render(scene, options);
    if (options.region) check_region(*options.region, scene.film);
    const bool sorts_lobes = wants_layers_of(LayerSource::lobes, options);
    if (sorts_lobes && scene.render.integrator == Integrator::raycast)
        throw InputError("the layers diffuse, specular, emission and shadow need render.integrator to be path");
    Device& device = engine.device();
    Stopwatch watch;
    Stage& stage = engine.stage();
    const std::vector<std::string> light_groups =
        options.layers.lights ? find_light_groups(scene) : std::vector<std::string>();
    KeptRender& kept = engine.kept_render(shot.serial);
    kept.serial = 0;  // until it is sound again
    if (!kept.tracer) stage.set(scene, shot.map.on_device, shot.map.form, estimator, light_groups, sorts_lobes);
    Rendered rendered{blank_image(scene, options, light_groups),
                      facts_before_tracing(device.info(), shot, scene_bounds(device, stage.geometry()))};
    RenderFacts& facts = rendered.facts;
    facts.seconds.load = watch.lap();

    const bool raycast = scene.render.integrator == Integrator::raycast;
    Provenance made{.version = std::string(version()),
                    .device = device.info().name,
                    .integrator = raycast ? "raycast" : "path",
                    .seed = scene.render.seed,
                    .samples = 1,
                    .sample_ranges = {range},
                    .scene_samples = static_cast<unsigned>(scene.render.samples),
                    .scene_hash = shot.hashes.partial,
                    .complete_scene_hash = shot.hashes.complete,
                    .map_hash = shot.map.hash,
                    .has_photons = stage.traces_photons(),
                    .max_bounces = scene.render.most_bounces()};
    facts.caustics = to_string(made.has_photons ? Estimator::automatic : Estimator::paths);
    facts.kernels = build_kernels(stage, scene, options, shot.is_alone, observer);
    if (const auto warning = warning_of_reduction(stage.texels(), device.info())) observer.warn(*warning);
    if (!made.has_photons && stage.scene().settings().light_counts[kernel::LIGHT_PUNCTUAL] > 0 &&
        scene.render.most_bounces() > 1 && std::ranges::any_of(scene.materials, casts_caustics))
        observer.warn("punctual lights cast no caustics through smooth surfaces unless render.caustics is auto");
    if (raycast) {
        const Raycaster raycaster(stage.scene());
        facts.seconds.build = watch.lap();
        facts.mean_samples = 1;
        rendered.interrupted = !raycaster.render(rendered.image, observer);
        if (!light_groups.empty()) light_layers_of(rendered.image).front()->values = rendered.image.rgb;
    } else {
        facts.seconds.build = watch.lap();
        if (!kept.tracer) begin_tracing(stage, shot, options, kept, observer);
        PathTracer& tracer = kept.tracer.value();
        made.mended = kept.mended;
        PassPlan plan = plan_passes(tracer, shot, made, options);
        plan.kept = &kept.film;
        const PassOutcome outcome = render_passes(tracer, std::move(plan), rendered.image, observer);
        rendered.interrupted = outcome.interrupted;
        rendered.checkpoint_fault = outcome.checkpoint_fault;
        facts.mean_samples = outcome.mean_samples;
        made.samples = outcome.samples;
        made.sample_ranges = {{range.first, range.first + outcome.samples}};
        if (scene.render.max_bounces && shot.reports_light_cut && !shot.samples && !outcome.interrupted)
            facts.light_cut = light_cut_by_bounces(tracer.scene(), tracer.kernel(), outcome.samples, observer);
        if (backdrop_gives_light(scene)) record_backdrop(Color(stage.scene().settings().backdrop), rendered.image);
    }
    kept.serial = shot.serial;
    if (shot.serial == 0) engine.drop_kept_render();
    finish_picture(engine, shot, options, rendered, observer);
    facts.denoised = made.denoised = options.denoise && !rendered.interrupted && rendered.denoiser_fault.empty();
    facts.samples = made.samples;
    facts.seconds.render = watch.lap();
    facts.seconds.total = facts.seconds.load + facts.seconds.build + facts.seconds.render;
    if (rendered.interrupted || options.noise) made.sample_ranges.clear();
    record_provenance(made, rendered.image);
    record_film(scene.film, rendered.image);
    rendered.image.matrices = exr_camera_attributes(scene.camera, scene.film);
    if (options.region) crop(rendered.image, *options.region);
    facts.width = rendered.image.width;
    facts.height = rendered.image.height;
    return rendered;
}

}  // namespace

Shot::Shot(const Scene& of, LoadedMap& under, bool is_hashed)
    : scene(of), map(under), hashes(is_hashed ? SceneHashes::of(of) : SceneHashes()) {}

Rendered render_shot(Engine& engine, const Shot& asked, const RenderOptions& options, const Observer& observer) {
    const std::optional<Scene> earlier = with_earlier_defaults(asked, options, observer.warn);
    std::optional<LoadedMap> earlier_map;
    if (earlier && asked.scene.environment.is_implied)
        earlier_map.emplace(
            load_map(engine.device(), read_map(earlier->environment, observer.warn), asked.map.request, observer.warn));
    const Shot shot = earlier ? Shot(*earlier, earlier_map ? *earlier_map : asked.map) : asked;
    const Estimator estimator = choose_estimator(shot, options, observer.warn);
    Rendered rendered;
    shot.map.in_form_that_builds(engine.device(), observer.warn,
                                 [&] { rendered = render_in_form(engine, shot, estimator, options, observer); });
    return rendered;
}

}  // namespace ibl
