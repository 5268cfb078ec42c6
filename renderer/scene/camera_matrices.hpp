#pragma once

#include "ibl/reports.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// The camera looks along its -Z, with +Y up.
glm::dmat4 camera_to_world(const Camera& camera);

/// Right, up and backwards, for a camera at an azimuth and an elevation.
glm::dmat3 axes_of_orbit(const glm::dvec2& degrees);

/// The azimuth and the elevation of one of `count` directions that are spread evenly, from the top down: a Fibonacci
/// spiral.
glm::dvec2 spread_orbit(int index, int count);

/// From fx, fy, cx and cy.
void apply_intrinsics(const glm::dvec4& intrinsics, const Film& film, Camera& camera);

struct Line {
    glm::dvec3 origin;
    glm::dvec3 direction;
};

/// Through a point of the film, in pixels from its top left corner.
Line line_of_sight(const Camera& camera, const Film& film, const glm::dvec2& point);

/// The other way, for a point in the camera's axes or, with a w of 0, a direction. Nothing if it lies behind the
/// camera.
std::optional<glm::dvec2> place_on_film(const Camera& camera, const Film& film, const glm::dvec4& point);

CameraFacts describe_camera(const Camera& camera, const Film& film);

/// OpenEXR's camera looks along its +Z, and its NDC run from 0 at the top left to 1. A panorama has no NDC.
std::map<std::string, glm::mat4> exr_camera_attributes(const Camera& camera, const Film& film);

/// From those attributes again. `size` is that of the whole picture.
std::optional<CameraFacts> recorded_camera(const std::map<std::string, glm::mat4>& attributes, const glm::ivec2& size);

}  // namespace ibl
