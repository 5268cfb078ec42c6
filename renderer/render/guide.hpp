#pragma once

#include <memory>

#include "ibl/observer.hpp"
#include "render/device_map.hpp"
#include "render/pacer.hpp"
#include "render/path_kernel.hpp"

namespace ibl {

/// Where light comes from in each part of a scene, learned in rounds. It depends on the scene, its seed and the number
/// of rounds alone. docs/guiding.md has the method.
class Guide {
public:
    static constexpr unsigned paths_in_first_round = 1 << 11;  ///< each round has twice those of the last

    /// It knows nothing yet. `scene` has the feature GUIDING, and `typical_light` is a pixel's.
    Guide(DeviceScene scene, DeviceMap& map, double typical_light);

    unsigned rounds() const { return rounds_; }

    /// False if it was interrupted, and has learned nothing.
    bool learn_round(const Observer& observer);

    /// The scene, with what has been learned, and the kernel that makes use of that.
    const DeviceScene& scene() const { return scene_; }
    const PathKernel& kernel() const { return paths_; }

private:
    bool trace_round(const Observer& observer);
    /// Makes the lesson's cells the guide's.
    void fit(bool has_earlier);
    void plan_next_lesson(std::span<const unsigned> notes);

    DeviceScene scene_;
    PathKernel paths_;
    Kernel fit_;
    Pacer pacer_;
    unsigned rounds_ = 0;
    std::unique_ptr<kernel::Lesson> lesson_;
    unsigned cells_ = 0;  ///< of the lesson
    // All memory is taken at the start, so it does not grow with the rounds.
    Findings findings_;
    Memory beliefs_;
    Memory spare_beliefs_;
    Memory spare_lights_;
};

}  // namespace ibl
