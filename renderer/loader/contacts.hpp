#pragma once

#include "scene/scene.hpp"

namespace ibl::loader {

/// Where a flat side of clear glass lies exactly on another surface, a ray would meet either, and then miss the other.
/// This leaves a little air between them, as there is under a real block.
void part_glass_from_contacts(Scene& scene);

}  // namespace ibl::loader
