#pragma once

#include "job/shot/shot.hpp"

namespace ibl {

/// Adds the layers of first surfaces that were asked for, and denoises. False if it was interrupted. That
/// spoils a picture that is being denoised, so only one that `is_expendable` heeds it then.
bool add_layers_and_denoise(Engine& engine, const Stage& stage, const Scene& scene, const RenderOptions& options,
                            bool is_expendable, Rendered& rendered, const Observer& observer);

}  // namespace ibl
