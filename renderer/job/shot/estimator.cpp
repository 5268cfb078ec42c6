#include "job/shot/estimator.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "job/shot/resuming.hpp"

namespace ibl {

Estimator choose_estimator(const Shot& shot, const RenderOptions& options, const WarningSink& warn) {
    // The search for caustics would hold up a draft, and a few samples hardly show them.
    if (shot.is_draft) return Estimator::paths;
    if (!shot.scene.render.occlusion) return Estimator::paths;
    const bool golden_lacks_photons = shot.golden && !shot.golden->has_photons;
    const Estimator asked =
        shot.scene.render.caustics.value_or(golden_lacks_photons ? Estimator::paths : Estimator::automatic);
    const std::optional<Estimator> begun = estimator_of_checkpoint(shot, options);
    if (begun == Estimator::automatic && asked == Estimator::paths && options.checkpoint)
        warn(fmt::format("{}: it began with render.caustics=auto, and goes on so", to_utf8(*options.checkpoint)));
    return begun.value_or(asked);
}

}  // namespace ibl
