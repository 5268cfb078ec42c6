#include "render/path_tracer.hpp"

#include <bit>

#include "core/stopwatch.hpp"

namespace ibl {
namespace {

constexpr unsigned groups = kernel::SAMPLE_GROUPS;

/// Long passes are the fastest; short ones soon give a whole picture. So the first is short, and they grow.
unsigned next_pass_length(unsigned done, unsigned left, double seconds_so_far) {
    constexpr double aimed_seconds = 2;
    constexpr double longest = 256;
    const double fitting = done == 0 ? groups : std::max<double>(done, done * aimed_seconds / seconds_so_far);
    const unsigned length = std::min(left, static_cast<unsigned>(std::min(fitting, longest)) / groups * groups);
    // A launch covers a power of two of the groups, each with at least one sample.
    return length < groups ? std::bit_floor(length) : length;
}

}  // namespace

PathTracer::PathTracer(const DeviceScene& scene) : scene_(scene) {
    Device& device = scene.device();
    trace_ = device.kernel(tracer_program("path.cl", scene.variant(), scene.scene().features), "trace_paths");
    // Some drivers finish a build only at the first launch.
    trace(FilmBand(device, {}), 0, 0, {0, 1});
}

void PathTracer::trace(const FilmBand& film, unsigned first_pixel, unsigned end_pixel, SampleRange pass) const {
    const DeviceInfo& device = scene_.device().info();
    const auto group_bits = static_cast<unsigned>(std::bit_width(std::min(pass.count(), groups)) - 1);
    const std::size_t lanes = scene_.variant().lanes;
    const std::size_t lane_tasks = (((std::size_t{end_pixel} - first_pixel) << group_bits) + lanes - 1) / lanes;
    // The more tasks a lane has, the less of its time it waits for the others at the end. But every core needs work.
    const std::size_t tasks_per_lane =
        device.type == DeviceType::cpu ? std::clamp<std::size_t>(lane_tasks / device.compute_units / 32, 1, 64) : 1;
    const kernel::Launch launch{.band = film.band(),
                                .first_pixel = first_pixel,
                                .end_pixel = end_pixel,
                                .first_sample = pass.first,
                                .end_sample = pass.end,
                                .group_bits = group_bits,
                                .tasks_per_lane = static_cast<unsigned>(tasks_per_lane)};
    const std::size_t items = std::max<std::size_t>((lane_tasks + tasks_per_lane - 1) / tasks_per_lane, 1);
    scene_.run(trace_, items, {launch, film.tallies(), film.sample_counts()});
}

void PathTracer::render(SampleRange samples, Image& image, const Observer& observer) {
    const auto pixels = static_cast<unsigned>(image.pixel_count());
    const FilmBand film(scene_.device(), {0, pixels, samples.first});
    const Stopwatch total;
    for (unsigned done = 0; done < samples.count();) {
        const unsigned length = next_pass_length(done, samples.count() - done, total.seconds());
        const SampleRange pass{samples.first + done, samples.first + done + length};
        for (unsigned pixel = 0; pixel < pixels;) {
            const auto count =
                static_cast<unsigned>(std::clamp<double>(pacer_.next_launch() / length, 1, pixels - pixel));
            const Stopwatch watch;
            trace(film, pixel, pixel + count, pass);
            pacer_.record(static_cast<double>(count) * length, watch.seconds());
            pixel += count;
            observer.progress((done + static_cast<double>(length) * pixel / pixels) / samples.count());
        }
        done += length;
    }
    film.develop(image);
}

}  // namespace ibl
