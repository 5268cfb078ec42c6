#pragma once

#include "job/shot/shot.hpp"

namespace ibl {

struct SharedRender {
    Rendered rendered;
    Engine* survivor = nullptr;  ///< one of the team that has not failed
};

/// One picture from all of the engine's team, each of which traces some of its samples.
SharedRender render_together(Engine& lead, const Scene& scene, const RenderOptions& options, const Observer& observer);

}  // namespace ibl
