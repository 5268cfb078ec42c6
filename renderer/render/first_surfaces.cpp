#include "render/first_surfaces.hpp"

#include <algorithm>

#include "core/stopwatch.hpp"
#include "render/film_band.hpp"
#include "render/pacer.hpp"

namespace ibl {
namespace {

Kernel surface_kernel(const Stage& stage) {
    const DeviceScene& scene = stage.scene();
    return scene.device().kernel(first_surfaces_program(scene.form(), scene.features()), "first_surfaces");
}

}  // namespace

void build_first_surfaces(const Stage& stage) {
    // Some drivers finish a build only at the first launch.
    const Memory nothing = stage.scene().device().allocate(0);
    stage.scene().run(surface_kernel(stage), 1, {0U, 0U, 0U, 0, nothing});
}

FirstSurfaces trace_first_surfaces(const Stage& stage, unsigned samples, SurfaceUse use, const PixelRegion& region,
                                   const Observer& observer) {
    constexpr unsigned enough_for_edges = 64;
    Device& device = stage.scene().device();
    const unsigned rays = stage.integrator() == Integrator::raycast ? 0 : std::min(samples, enough_for_edges);
    const Kernel kernel = surface_kernel(stage);
    const unsigned pixels = stage.scene().settings().camera.width * stage.scene().settings().camera.height;
    const unsigned lanes = stage.scene().lanes();

    FirstSurfaces seen(pixels, kernel::FirstSurface{.shape = -1});
    const unsigned end = stage.scene().settings().camera.width * (region.y + region.height);
    Pacer pacer(stage.scene());
    for (unsigned first = stage.scene().settings().camera.width * region.y; first < end && !observer.cancelled();) {
        const auto count = static_cast<unsigned>(std::clamp<double>(
            pacer.next_launch() / (rays + 1), 1, std::min(end - first, FilmBand::most_pixels(device.info()))));
        const auto part = std::span(seen).subspan(first, count);
        const Memory result = device.allocate_for(part);
        const Stopwatch watch;
        stage.scene().run(kernel, (count + lanes - 1) / lanes,
                          {first, first + count, rays, use == SurfaceUse::denoiser_guides ? 1 : 0, result});
        pacer.record(static_cast<double>(count) * (rays + 1), watch.seconds());
        device.download(result, part);
        first += count;
    }
    return seen;
}

}  // namespace ibl
