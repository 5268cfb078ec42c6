#include "job/renderer.hpp"

#include <fmt/core.h>

#include "core/hash.hpp"
#include "core/stopwatch.hpp"
#include "core/version.hpp"
#include "ibl/error.hpp"
#include "image/provenance.hpp"
#include "job/finishing.hpp"
#include "render/passes.hpp"
#include "render/raycaster.hpp"
#include "render/variance.hpp"
#include "scene/fingerprint.hpp"

namespace ibl {
namespace {

SampleRange samples_to_render(const Scene& scene, const RenderRequest& request) {
    const auto samples = static_cast<unsigned>(scene.render.samples);
    const SampleRange range = request.range.value_or(SampleRange{0, samples});
    if (range.end <= samples) return range;
    throw InputError(
        fmt::format("--sample-range {}: the scene has only {} samples; raise --samples", to_string({range}), samples));
}

Image blank_image(const Scene& scene, const RenderRequest& request) {
    Image image{.width = scene.film.width, .height = scene.film.height};
    image.rgb.resize(3 * image.pixel_count());
    image.alpha.resize(image.pixel_count());
    if (request.layers.variance || request.noise) {
        add_variance_layers(image,
                            {.color = true, .alpha = !scene.environment.visible, .groups = request.range.has_value()});
    }
    return image;
}

PassPlan plan_passes(const DeviceInfo& device, const Provenance& made, const RenderRequest& request) {
    const SampleRange range = made.sample_ranges.front();
    PassPlan plan{.samples = range,
                  .time_limit = request.time_limit,
                  .noise = request.noise,
                  .band_pixels = FilmBand::most_pixels(device)};
    if (request.checkpoint) {
        Hasher identity;
        identity.add(made.scene_hash).add(made.map_hash).add_value(made.seed).add_value(request.noise.value_or(0));
        plan.checkpoint.emplace(*request.checkpoint, identity.value(), range);
    }
    return plan;
}

}  // namespace

Rendered render_scene(Device& device, const Scene& scene, LoadedMap& map, const RenderRequest& request,
                      const Observer& observer) {
    const SampleRange range = samples_to_render(scene, request);
    Stopwatch watch;
    Stage on_device(device);
    on_device.set(scene, map.on_device, map.form);
    Rendered rendered{.image = blank_image(scene, request),
                      .form = map.form,
                      .bounds = scene_bounds(device, on_device.geometry()),
                      .seconds = {.load = watch.lap()}};

    const bool raycast = scene.render.integrator == Integrator::raycast;
    Provenance made{.version = std::string(version()),
                    .device = device.info().name,
                    .integrator = raycast ? "raycast" : "path",
                    .seed = scene.render.seed,
                    .samples = 1,
                    .sample_ranges = {range},
                    .scene_samples = static_cast<unsigned>(scene.render.samples),
                    .scene_hash = fingerprint(scene),
                    .map_hash = map.hash};
    rendered.seconds.load += watch.lap();
    if (raycast) {
        const Raycaster raycaster(on_device);
        rendered.seconds.build = watch.lap();
        rendered.mean_samples = 1;
        rendered.interrupted = !raycaster.render(rendered.image, observer);
    } else {
        const PathTracer tracer(on_device);
        rendered.seconds.build = watch.lap();
        const PassOutcome outcome =
            render_passes(tracer, plan_passes(device.info(), made, request), rendered.image, observer);
        rendered.interrupted = outcome.interrupted;
        rendered.mean_samples = outcome.mean_samples;
        made.samples = outcome.samples;
        made.sample_ranges = {{range.first, range.first + outcome.samples}};
    }
    if (!raycast && on_device.has("HAS_CATCHER") && !request.range) cut_overshoot(rendered.image);
    if (!rendered.interrupted)
        rendered.interrupted = !finish_picture(on_device, scene, request, rendered.image, observer);
    made.denoised = request.denoiser && !rendered.interrupted;
    rendered.seconds.render = watch.lap();
    rendered.samples = made.samples;
    if (rendered.interrupted || request.noise) made.sample_ranges.clear();
    record_provenance(made, rendered.image);
    return rendered;
}

}  // namespace ibl
