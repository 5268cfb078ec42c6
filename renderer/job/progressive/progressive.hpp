#pragma once

#include <memory>

#include "job/shot/shot.hpp"

namespace ibl {

/// A render that can be continued. To restart it, make another.
class ProgressiveRender {
public:
    /// Without its hash, a picture cannot be merged or serve as a golden.
    ProgressiveRender(Engine& engine, std::shared_ptr<const Scene> scene, bool is_hashed);

    const Scene& scene() const { return *scene_; }

    /// A quick picture of its own, with the film's sides divided by `shrink`, and with no photons and no guide.
    Rendered draft(double shrink, unsigned samples, const RenderOptions& options, const Observer& observer);

    /// The picture with so many samples, or with all. Only those that the last call lacked are traced, even if that was
    /// interrupted, unless the engine has rendered something else since. The bits are those of one render.
    Rendered refine(unsigned samples, const RenderOptions& options, const Observer& observer);

private:
    Engine& engine_;
    std::shared_ptr<const Scene> scene_;
    SceneHashes hashes_;
    RenderOptions last_options_;
    std::uint64_t serial_ = 0;
};

/// `options` less all that is only worth its time for a finished picture.
RenderOptions for_unfinished_picture(const RenderOptions& options);

}  // namespace ibl
