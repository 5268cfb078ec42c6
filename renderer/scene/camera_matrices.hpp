#pragma once

#include "ibl/reports.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// The camera looks along its -Z, with +Y up.
glm::dmat4 camera_to_world(const Camera& camera);

/// Right, up and backwards, for a camera at an azimuth and an elevation.
glm::dmat3 axes_of_orbit(const glm::dvec2& degrees);

CameraFacts describe_camera(const Camera& camera, const Film& film);

/// OpenEXR's camera looks along its +Z, and its NDC run from 0 at the top left to 1. A panorama has no NDC.
std::map<std::string, glm::mat4> exr_camera_attributes(const Camera& camera, const Film& film);

}  // namespace ibl
