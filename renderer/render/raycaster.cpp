#include "render/raycaster.hpp"

#include "core/stopwatch.hpp"
#include "render/pacer.hpp"

namespace ibl {

Raycaster::Raycaster(const DeviceScene& scene)
    : scene_(scene),
      kernel_(
          scene.device().kernel(tracer_program("raycast.cl", scene.variant(), scene.scene().features), "cast_rays")) {
    // Some drivers finish a build only at the first launch.
    const Memory nothing = scene.device().allocate(0);
    cast(0, 0, nothing, nothing);
}

void Raycaster::cast(unsigned first_row, unsigned end_row, const Memory& rgb, const Memory& alpha) const {
    const std::size_t lanes = scene_.variant().lanes;
    const std::size_t items_per_row = (scene_.scene().settings.camera.width + lanes - 1) / lanes;
    scene_.run(kernel_, std::max<std::size_t>(items_per_row * (end_row - first_row), 1),
               {first_row, end_row, rgb, alpha});
}

void Raycaster::render(Image& image, const Observer& observer) const {
    Device& device = scene_.device();
    const Memory rgb = device.allocate_for(image.rgb);
    const Memory alpha = device.allocate_for(image.alpha);
    Pacer pacer;
    for (int row = 0; row < image.height;) {
        const auto rows =
            static_cast<int>(std::clamp<double>(pacer.next_launch() / image.width, 1, image.height - row));
        const Stopwatch watch;
        cast(row, row + rows, rgb, alpha);
        pacer.record(static_cast<double>(rows) * image.width, watch.seconds());
        row += rows;
        observer.progress(static_cast<double>(row) / image.height);
    }
    device.download(rgb, image.rgb);
    device.download(alpha, image.alpha);
}

}  // namespace ibl
