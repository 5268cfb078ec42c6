// Which kernels a shot takes, and their building.
#pragma once

#include "job/engine.hpp"

namespace ibl {

/// Has helpers begin on the kernels that one picture of a scene is sure to need, while the rest of it is loaded.
void start_building(Engine& engine, const Scene& scene, const RenderOptions& options, const Observer& observer);

/// Gives the stage the kernels that end the job soonest, and builds them. `is_alone`: no other scene will follow.
Kernels build_kernels(Stage& stage, const Scene& scene, const RenderOptions& options, bool is_alone,
                      const Observer& observer);

}  // namespace ibl
