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

PathTracer::PathTracer(const Stage& stage, const PixelRegion& region)
    : stage_(stage),
      caustics_(stage.traces_photons() ? std::optional<CausticTracer>(std::in_place, stage, region) : std::nullopt),
      kernel_(scene()),
      learner_(scene(), kernel_, stage) {}

unsigned PathTracer::longest_pass(const FilmBand& film, unsigned first_sample) const {
    const unsigned longest = std::min(
        std::bit_floor(static_cast<unsigned>(std::clamp<double>(scene().launch_limits().samples_of_pixel, sample_groups,
                                                                scene().has(Feature::TREE) ? 256 : 1024))),
        learner_.samples_with_same_guide(first_sample));
    if (!caustics_) return longest;
    const unsigned lit = caustics_->sets_at_hand(film) << kernel::SET_SAMPLE_BITS;
    return std::min(longest, lit - first_sample % kernel::SAMPLES_IN_ROUND);
}

bool PathTracer::prepare_pass(FilmBand& film, SampleRange samples, const Observer& observer) {
    return learner_.learn_for(samples.first, observer) && (!caustics_ || caustics_->light(film, samples, observer));
}

void PathTracer::trace(const FilmBand& film, unsigned first_pixel, unsigned end_pixel, SampleRange samples) const {
    if (const Guide* guide = learner_.guide())
        return guide->kernel().trace(guide->scene(), film, first_pixel, end_pixel, samples);
    kernel_.trace(scene(), film, first_pixel, end_pixel, samples);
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
