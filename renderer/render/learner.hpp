#pragma once

#include <optional>

#include "render/guide.hpp"
#include "render/sketch.hpp"
#include "render/stage.hpp"

namespace ibl {

/// Decides whether a picture gets a Guide, and how much that has learned by each sample. Only the scene, the whole
/// film's size and the sample's index have a say, so regions, parts and resumed renders agree.
class Learner {
public:
    /// All three must outlive it.
    Learner(const DeviceScene& scene, const PathKernel& paths, const Stage& stage)
        : scene_(scene), paths_(paths), stage_(stage) {}

    void give_up() { grain_ = Grain(); }

    /// From `sample` on.
    unsigned samples_with_same_guide(unsigned sample) const;

    /// False if it was interrupted.
    bool learn_for(unsigned sample, const Observer& observer);

    /// For that sample, if it has one.
    const Guide* guide() const { return guide_ ? &*guide_ : nullptr; }

private:
    unsigned rounds_before(unsigned sample) const;
    bool gains_nothing() const;

    const DeviceScene& scene_;
    const PathKernel& paths_;
    const Stage& stage_;
    std::optional<Grain> grain_;
    std::optional<Guide> guide_;
};

}  // namespace ibl
