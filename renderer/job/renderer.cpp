#include "job/renderer.hpp"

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
#include "scene/fingerprint.hpp"

namespace ibl {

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

Rendered render_scene(Device& device, const Scene& scene, LoadedMap& map, const Observer& observer) {
    Stopwatch watch;
    const PreparedScene prepared = prepare_scene(scene, point_mover(device));
    const DeviceScene on_device(device, prepared, map.on_device, map.variant);
    Rendered rendered{
        .variant = map.variant, .bounds = scene_bounds(device, prepared.geometry), .seconds = {.load = watch.lap()}};

    const bool raycast = scene.render.integrator == Integrator::raycast;
    if (raycast) {
        const Raycaster raycaster(on_device);
        rendered.seconds.build = watch.lap();
        rendered.samples = 1;
        rendered.image = raycaster.render(observer);
    } else {
        PathTracer tracer(on_device);
        rendered.seconds.build = watch.lap();
        rendered.samples = scene.render.samples;
        rendered.image = tracer.render({0, rendered.samples}, observer);
    }
    rendered.seconds.render = watch.lap();

    record_provenance({.version = std::string(version()),
                       .device = device.info().name,
                       .integrator = raycast ? "raycast" : "path",
                       .seed = scene.render.seed,
                       .samples = rendered.samples,
                       .scene_hash = fingerprint(scene),
                       .map_hash = map.hash},
                      rendered.image);
    return rendered;
}

}  // namespace ibl
