#pragma once

#include "job/engine.hpp"

namespace ibl {

/// Builds all general kernels in one form, and all that know no scene. Throws Interrupted.
void build_all_kernels(Device& device, const KernelForm& form, const Observer& observer);

/// The same, in the form that renders will take.
void run_warm(Engine& engine, const Observer& observer);

/// The same for the form in which `scene` is rendered, which its map has a say in.
void warm_for(Engine& engine, const Scene& scene, const RenderOptions& options, const Observer& observer);

}  // namespace ibl
