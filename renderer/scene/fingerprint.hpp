#pragma once

#include <string>

#include "scene/scene.hpp"

namespace ibl {

/// The hash that files from before `complete_hash` hold. It misses some edits of models, and cannot be mended without
/// cutting those files off from their scenes.
std::string fingerprint(const Scene& scene);

}  // namespace ibl
