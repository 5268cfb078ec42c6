#include "job/renderer.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "image/image_file.hpp"
#include "image/provenance.hpp"
#include "post/color_space.hpp"
#include "prepare/map.hpp"
#include "render/path_tracer.hpp"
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
    if (request.layers.variance) {
        add_variance_layers(image,
                            {.color = true, .alpha = !scene.environment.visible, .groups = request.range.has_value()});
    }
    return image;
}

}  // namespace

MapFile read_map(const Environment& environment, const WarningSink& warn) {
    if (environment.file.empty()) return {constant_map(environment.color), "the environment's colour"};
    return {read_image(environment.file, ImageContent::color, warn), to_utf8(environment.file)};
}

LoadedMap load_map(Device& device, MapFile file, const VariantRequest& request, const WarningSink& warn) {
    Image& texels = file.texels;
    convert_to_rec709(device, texels);
    clear_invalid_texels(texels, file.name, warn);
    const Variant variant = choose_variant(device.info(), request, texels, warn);
    std::string hash = Hasher().add_value(texels.width).add_values(texels.rgb).hex();
    return {DeviceMap(device, std::move(texels), variant.storage), variant, std::move(hash)};
}

Rendered render_scene(Device& device, const Scene& scene, LoadedMap& map, const RenderRequest& request,
                      const Observer& observer) {
    const SampleRange range = samples_to_render(scene, request);
    Stopwatch watch;
    const PreparedScene prepared = prepare_scene(scene, point_mover(device));
    const DeviceScene on_device(device, prepared, map.on_device, map.variant);
    Rendered rendered{.image = blank_image(scene, request),
                      .variant = map.variant,
                      .bounds = scene_bounds(device, prepared.geometry),
                      .seconds = {.load = watch.lap()}};

    const bool raycast = scene.render.integrator == Integrator::raycast;
    if (raycast) {
        const Raycaster raycaster(on_device);
        rendered.seconds.build = watch.lap();
        rendered.samples = 1;
        raycaster.render(rendered.image, observer);
    } else {
        PathTracer tracer(on_device);
        rendered.seconds.build = watch.lap();
        rendered.samples = range.count();
        tracer.render(range, rendered.image, observer);
    }
    rendered.seconds.render = watch.lap();

    record_provenance({.version = std::string(version()),
                       .device = device.info().name,
                       .integrator = raycast ? "raycast" : "path",
                       .seed = scene.render.seed,
                       .samples = rendered.samples,
                       .sample_ranges = {range},
                       .scene_samples = static_cast<unsigned>(scene.render.samples),
                       .scene_hash = fingerprint(scene),
                       .map_hash = map.hash},
                      rendered.image);
    return rendered;
}

}  // namespace ibl
