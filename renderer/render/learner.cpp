#include "render/learner.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/limits.hpp"

namespace ibl {
namespace {

/// With fewer, a guide gains little. With more, it gains little more.
constexpr int fewest_rounds = 4;
constexpr int most_rounds = 10;

/// The paths for each pixel that a guide has learned from by sample 0, 4, 16, 64 and so on.
constexpr std::array paths_for_pixel{0.55, 2.2, 8.0, 18.0, 40.0, 100.0, 300.0, 1000.0};

/// Rooms have 2 to 4, and things in the open under 0.5. There the map's own tables do better than a guide's.
constexpr double least_noise = 1.1;

std::size_t stage_of(unsigned sample) {
    return std::min<std::size_t>(std::max<unsigned>(std::bit_width(sample), 1) - 1, 2 * paths_for_pixel.size() - 2) / 2;
}

}  // namespace

unsigned Learner::rounds_before(unsigned sample) const {
    const kernel::Camera& camera = scene_.settings().camera;
    const double paths = static_cast<double>(camera.width) * camera.height * paths_for_pixel.at(stage_of(sample));
    const auto rounds = static_cast<int>(std::lround(std::log2(paths / Guide::paths_in_first_round)));
    return rounds < fewest_rounds ? 0 : std::min(rounds, most_rounds);
}

bool Learner::gains_nothing() const { return grain_ && grain_->noise < least_noise; }

unsigned Learner::samples_with_same_guide(unsigned sample) const {
    unsigned end = std::bit_ceil(sample + 1);
    while (end < limits::samples && (gains_nothing() || rounds_before(end) == rounds_before(sample))) end *= 2;
    return end - sample;
}

bool Learner::learn_for(unsigned sample, const Observer& observer) {
    const unsigned rounds = rounds_before(sample);
    if (guide_ && guide_->rounds() > rounds) guide_.reset();  // the next band of the film begins
    if (rounds == 0) return true;
    if (!grain_) grain_ = measure_grain(scene_, paths_, Observer());  // too short to be worth interrupting
    if (gains_nothing()) return true;
    if (!guide_) {
        const DeviceScene guided = scene_.with(Feature::GUIDING).built_as(stage_.guided_build());
        if (!guided.device().has_built(path_program(guided.form(), guided.features())))
            observer.building("Building this scene's kernels for guided paths. This happens once for scenes like it.");
        guide_.emplace(guided, stage_.map(), grain_->light);
    }
    while (guide_->rounds() < rounds) {
        if (!guide_->learn_round(observer)) return false;
    }
    return true;
}

}  // namespace ibl
