#include "render/path_kernel.hpp"

#include <bit>

namespace ibl {

PathKernel::PathKernel(const DeviceScene& scene) {
    Device& device = scene.device();
    const Program program = path_program(scene.form(), scene.features());
    kernel_ = device.kernel(program, "trace_paths");
    if (!device.note_use(program)) return;
    // Some drivers finish a build only at the first launch.
    const FilmBand one_pixel(device, {.pixels = 1});
    trace(scene, one_pixel, 0, 0, {0, 1});
    Image ignored{.width = 1, .height = 1, .rgb = {0, 0, 0}, .alpha = {0}};
    one_pixel.develop(ignored);
}

void PathKernel::trace(const DeviceScene& scene, const FilmBand& film, unsigned first_pixel, unsigned end_pixel,
                       SampleRange samples, const Findings* findings) const {
    const DeviceInfo& device = scene.device().info();
    const auto group_bits = static_cast<unsigned>(std::bit_width(std::min(samples.count(), sample_groups)) - 1);
    const std::size_t lanes = scene.lanes();
    const std::size_t lane_tasks = (((std::size_t{end_pixel} - first_pixel) << group_bits) + lanes - 1) / lanes;
    // The more tasks a lane has, the less of its time it waits for the others at the end. But every core needs work.
    const bool takes_several = device.type == DeviceType::cpu && scene.launch_limits().samples_of_pixel > 1;
    const std::size_t tasks_per_lane =
        takes_several ? std::clamp<std::size_t>(lane_tasks / device.compute_units / 32, 1, 64) : 1;
    kernel::Launch launch = film.launch_over_unfinished();
    launch.first_pixel = first_pixel;
    launch.end_pixel = end_pixel;
    launch.first_sample = samples.first;
    launch.end_sample = samples.end;
    launch.group_bits = group_bits;
    launch.tasks_per_lane = static_cast<unsigned>(tasks_per_lane);
    const std::size_t items = std::max<std::size_t>((lane_tasks + tasks_per_lane - 1) / tasks_per_lane, 1);
    const Memory& unused = film.light_sums();
    scene.run(
        kernel_, items,
        {launch, film.tallies(), film.sample_counts(), film.unfinished(), film.caustics().light, film.light_sums(),
         findings != nullptr ? findings->notes : unused, findings != nullptr ? findings->tallies : unused});
}

}  // namespace ibl
