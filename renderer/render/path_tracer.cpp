#include "render/path_tracer.hpp"

#include <bit>

#include "core/stopwatch.hpp"

namespace ibl {

std::vector<Program> PathTracer::programs(const DeviceScene& scene) {
    std::vector<Program> all{path_program(scene.form(), scene.features())};
    const auto add_task = [&](int task) { all.push_back(caustic_program(scene.form(), scene.features(), task)); };
    if (scene.has(Feature::CAUSTICS)) add_task(kernel::TASK_PHOTONS);
    if (scene.has(Feature::CAUSTICS) && !scene.has(Feature::COMPACT_CODE)) {
        add_task(kernel::TASK_GATHER);
        if (scene.settings().caustics.probabilities[kernel::LIGHT_MAP] > 0) add_task(kernel::TASK_GLINTS);
    }
    all.push_back(small_program());
    return all;
}

PathTracer::PathTracer(const Stage& stage, const PixelRegion& region) : stage_(stage) {
    if (stage.traces_photons()) caustics_.emplace(stage, region);
    const Program program = path_program(scene().form(), scene().features());
    trace_ = device().kernel(program, "trace_paths");
    if (!device().note_use(program)) return;
    // Some drivers finish a build only at the first launch.
    const FilmBand one_pixel(device(), {.pixels = 1});
    trace(one_pixel, 0, 0, {0, 1});
    Image ignored{.width = 1, .height = 1, .rgb = {0, 0, 0}, .alpha = {0}};
    one_pixel.develop(ignored);
}

unsigned PathTracer::longest_pass(const FilmBand& film, unsigned first_sample) const {
    const unsigned longest = std::bit_floor(static_cast<unsigned>(std::clamp<double>(
        scene().launch_limits().samples_of_pixel, sample_groups, scene().has(Feature::TREE) ? 256 : 1024)));
    if (!caustics_) return longest;
    const unsigned lit = caustics_->sets_at_hand(film) << kernel::SET_SAMPLE_BITS;
    return std::min(longest, lit - first_sample % kernel::SAMPLES_IN_ROUND);
}

bool PathTracer::prepare_pass(FilmBand& film, SampleRange samples, const Observer& observer) {
    return !caustics_ || caustics_->light(film, samples, observer);
}

void PathTracer::trace(const DeviceScene& scene, const FilmBand& film, unsigned first_pixel, unsigned end_pixel,
                       SampleRange samples) const {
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
    scene.run(
        trace_, items,
        {launch, film.tallies(), film.sample_counts(), film.unfinished(), film.caustics().light, film.light_sums()});
}

double PathTracer::seconds_for_one_sample(unsigned first_pixel, unsigned pixels) {
    constexpr unsigned spots = 64;
    const unsigned spot_pixels = static_cast<unsigned>(
        std::max(std::min(pixels / 64.0, scene().launch_limits().samples / sample_groups) / spots, 1.0));
    const Stopwatch watch;
    for (unsigned spot = 0; spot < spots; ++spot) {
        const unsigned first = first_pixel + pixels / spots * spot;
        FilmBand film(device(), {first, spot_pixels, 0});
        if (scene().has(Feature::CAUSTICS)) film.caustics(1);
        trace(film, first, first + spot_pixels, {0, sample_groups});
    }
    const double with_photons = caustics_ ? 1.6 : 1;  // which a spot cannot time, since they serve the whole picture
    return with_photons * watch.seconds() / sample_groups * pixels / (spots * spot_pixels);
}

}  // namespace ibl
