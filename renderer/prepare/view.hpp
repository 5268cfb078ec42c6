#pragma once

#include <span>

#include "scene/scene.hpp"
#include "shared/settings.h"

/// How the scene is looked at. All of it is cheap, and made anew for each render.
namespace ibl {

kernel::Camera prepare_camera(const Camera& camera, const Film& film, const glm::dvec3& origin);

/// But for what depends on the map's texels.
kernel::Environment prepare_environment(const Environment& environment);

/// The map's ground, and the background that glass shows.
void place_surroundings(const Scene& scene, const glm::dvec3& origin, double mean_of_map, kernel::Settings& settings);

/// An endless level plane under the camera. No light gets through an opaque one, and no photon through a catcher.
enum class LevelFloor { none, opaque, catcher };

LevelFloor floor_under_camera(const Scene& scene, std::span<const kernel::Plane> planes, const glm::dvec3& origin);

}  // namespace ibl
