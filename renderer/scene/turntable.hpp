#pragma once

#include "scene/scene.hpp"

namespace ibl {

enum class Turned { objects, camera, environment };

/// Turns one part of the scene, right-handed about +Y through the camera's target.
void turn(Scene& scene, Turned what, double degrees);

}  // namespace ibl
