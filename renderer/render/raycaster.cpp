#include "render/raycaster.hpp"

#include "core/stopwatch.hpp"
#include "render/film_band.hpp"
#include "render/pacer.hpp"

namespace ibl {

Raycaster::Raycaster(const DeviceScene& scene)
    : scene_(scene), kernel_(scene.device().kernel(raycast_program(scene.form(), scene.features()), "cast_rays")) {
    // Some drivers finish a build only at the first launch.
    const Memory nothing = scene.device().allocate(0);
    cast(0, 0, nothing, nothing);
}

void Raycaster::cast(unsigned first_row, unsigned end_row, const Memory& rgb, const Memory& alpha) const {
    const std::size_t lanes = scene_.lanes();
    const std::size_t items_per_row = (scene_.settings().camera.width + lanes - 1) / lanes;
    scene_.run(kernel_, std::max<std::size_t>(items_per_row * (end_row - first_row), 1),
               {first_row, end_row, rgb, alpha});
}

bool Raycaster::render(Image& image, const Observer& observer) const {
    Device& device = scene_.device();
    const std::size_t width = image.width;
    const double most_pixels = FilmBand::most_pixels(device.info());
    Pacer pacer(scene_);
    int row = 0;
    while (row < image.height && !observer.cancelled()) {
        const double pixels = std::min(pacer.next_launch(), most_pixels);
        const auto rows = static_cast<int>(std::clamp<double>(pixels / image.width, 1, image.height - row));
        const auto rgb = std::span(image.rgb).subspan(3 * width * row, 3 * width * rows);
        const auto alpha = std::span(image.alpha).subspan(width * row, width * rows);
        const Memory rgb_memory = device.allocate_for(rgb);
        const Memory alpha_memory = device.allocate_for(alpha);
        const Stopwatch watch;
        cast(row, row + rows, rgb_memory, alpha_memory);
        pacer.record(static_cast<double>(alpha.size()), watch.seconds());
        device.download(rgb_memory, rgb);
        device.download(alpha_memory, alpha);
        row += rows;
        observer.progress(static_cast<double>(row) / image.height);
    }
    clear_pixels_from(width * row, image);
    return row == image.height;
}

}  // namespace ibl
