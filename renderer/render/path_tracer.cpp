#include "render/path_tracer.hpp"

#include <bit>

#include "core/stopwatch.hpp"

namespace ibl {

PathTracer::PathTracer(const Stage& stage) : stage_(stage) {
    Device& device = stage.device();
    trace_ = device.kernel(tracer_program("path.cl", stage.form(), stage.features()), "trace_paths");
    // Some drivers finish a build only at the first launch.
    const FilmBand one_pixel(device, {.pixels = 1});
    trace(one_pixel, 0, 0, {0, 1});
    Image ignored{.width = 1, .height = 1, .rgb = {0, 0, 0}, .alpha = {0}};
    one_pixel.develop(ignored);
}

void PathTracer::trace(const FilmBand& film, unsigned first_pixel, unsigned end_pixel, SampleRange samples) const {
    const DeviceInfo& device = stage_.device().info();
    const auto group_bits = static_cast<unsigned>(std::bit_width(std::min(samples.count(), sample_groups)) - 1);
    const std::size_t lanes = stage_.form().lanes;
    const std::size_t lane_tasks = (((std::size_t{end_pixel} - first_pixel) << group_bits) + lanes - 1) / lanes;
    // The more tasks a lane has, the less of its time it waits for the others at the end. But every core needs work.
    const std::size_t tasks_per_lane =
        device.type == DeviceType::cpu ? std::clamp<std::size_t>(lane_tasks / device.compute_units / 32, 1, 64) : 1;
    const kernel::Launch launch{.band = film.band(),
                                .first_pixel = first_pixel,
                                .end_pixel = end_pixel,
                                .listed = film.unfinished().bytes() > 0 ? 1U : 0U,
                                .first_sample = samples.first,
                                .end_sample = samples.end,
                                .group_bits = group_bits,
                                .tasks_per_lane = static_cast<unsigned>(tasks_per_lane)};
    const std::size_t items = std::max<std::size_t>((lane_tasks + tasks_per_lane - 1) / tasks_per_lane, 1);
    stage_.run(trace_, items, {launch, film.tallies(), film.sample_counts(), film.unfinished()});
}

double PathTracer::seconds_for_one_sample(unsigned pixels) const {
    constexpr unsigned spots = 64;
    const unsigned spot_pixels = std::max(pixels / spots / 64, 1U);
    const Stopwatch watch;
    for (unsigned spot = 0; spot < spots; ++spot) {
        const unsigned first = pixels / spots * spot;
        trace(FilmBand(device(), {first, spot_pixels, 0}), first, first + spot_pixels, {0, sample_groups});
    }
    return watch.seconds() / sample_groups * pixels / (spots * spot_pixels);
}

}  // namespace ibl
