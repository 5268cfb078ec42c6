#pragma once

#include "scene/scene.hpp"

namespace ibl::loader {

/// Winds the meshes that bound a volume so that their backs are its inside. A shell that faces inwards stays so if it
/// can be a hollow: if it lies in another volume, or the camera lies in it. So the camera must have its place.
void turn_volumes_outwards(Scene& scene);

}  // namespace ibl::loader
