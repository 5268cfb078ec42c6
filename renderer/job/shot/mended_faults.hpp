#pragma once

#include <string>

#include "render/path_tracer.hpp"

namespace ibl {

/// What a scene's picture has that releases before 1.2.0 got wrong, for a message. Empty if their samples may be mixed
/// with new ones. A mend that changes how a file is read needs no word here, since it changes the scene's hash.
std::string mended_faults(const Scene& scene, const Stage& stage, const PathTracer& tracer, const Observer& observer);

}  // namespace ibl
