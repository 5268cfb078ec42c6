#pragma once

#include "scene/scene.hpp"

namespace ibl::loader {

/// Gives the materials that light can enter what depends on their objects' sizes, and takes from all others the keys
/// that have no effect. Models are measured in `measured`, which may be the scene itself.
void settle_bodies(Scene& scene, const Scene& measured);

}  // namespace ibl::loader
