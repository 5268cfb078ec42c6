#include "job/render_job.hpp"

#include <future>

#include "core/stopwatch.hpp"
#include "job/outputs.hpp"

namespace ibl {

RenderReport render_to_files(const std::filesystem::path& scene_file, const std::vector<std::filesystem::path>& outputs,
                             const RenderOptions& options, const Observer& observer) {
    const Stopwatch total;
    const Scene scene = load_scene(scene_file, options.overrides, observer.warn);
    check_render_outputs(outputs, options.request.checkpoint, {scene_file, options.backplate.value_or("")}, scene);
    const std::optional<Image> backplate = read_backplate(options.backplate, observer.warn);

    // Starting a driver takes about as long as decoding a map.
    auto texels = std::async(std::launch::async, [&] { return read_map(scene.environment, observer.warn); });
    Device device(options.device);
    LoadedMap map = load_map(device, texels.get(), options.form, observer.warn);
    const double loading = total.seconds();

    const Rendered rendered = render_scene(device, scene, map, options.request, observer);
    if (rendered.interrupted) save_interrupted(outputs.front(), rendered.image, observer.warn);

    const Stopwatch writing;
    const Exposure exposure = measure_exposure(device, rendered.image);
    const double stops = scene.film.exposure.value_or(exposure.auto_stops);
    const DisplaySettings display{
        .stops = stops, .tonemap = scene.film.tonemap, .backplate = backplate ? &*backplate : nullptr};
    for (const auto& output : outputs) {
        write_output(device, output, rendered.image, display, options.precision, observer.warn);
    }

    Seconds seconds = rendered.seconds;
    seconds.load += loading;
    seconds.write = writing.seconds();
    seconds.total = total.seconds();
    return {.device = device.info().name,
            .form = rendered.form,
            .width = scene.film.width,
            .height = scene.film.height,
            .samples = rendered.samples,
            .seconds = seconds,
            .exposure = exposure,
            .stops = stops,
            .bounds = rendered.bounds,
            .mean_samples = rendered.mean_samples,
            .clamp = scene.render.clamp,
            .denoised = options.request.denoiser != nullptr};
}

}  // namespace ibl
