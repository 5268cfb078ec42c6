#pragma once

#include "ibl/batch.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// Turns one part of the scene, right-handed about +Y through the camera's target.
void turn(Scene& scene, TurntablePart what, double degrees);

}  // namespace ibl
