#pragma once

#include "job/renderer.hpp"
#include "render/stage.hpp"

namespace ibl {

/// Adds the layers of first surfaces that were asked for, and denoises. False if it was interrupted.
bool finish_picture(const Stage& on_device, const Scene& scene, const RenderRequest& request, Image& image,
                    const Observer& observer);

}  // namespace ibl
