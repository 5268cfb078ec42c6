#pragma once

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "scene/scene.hpp"

namespace ibl::test {

/// Whether a scene keeps the promises that the rest of the renderer relies on.
inline bool is_sound(const Scene& scene) {
    const auto is_positive = [](double number) { return std::isfinite(number) && number > 0; };
    const auto is_linked = [&](const Object& object) {
        return object.material < scene.materials.size() && object.transform < scene.transforms.size();
    };
    const auto is_sphere = [&](const Sphere& sphere) { return is_linked(sphere) && is_positive(sphere.radius); };
    const auto is_plane = [&](const Plane& plane) {
        return is_linked(plane) && is_positive(glm::length(plane.normal));
    };
    const auto is_invertible = [&](const glm::dmat4& matrix) {
        return is_positive(std::abs(glm::determinant(matrix)));
    };
    const Camera& camera = scene.camera;
    return is_positive(glm::length(glm::cross(camera.target - camera.position, camera.up))) && scene.film.width > 0 &&
           scene.film.height > 0 && scene.render.samples > 0 && std::ranges::all_of(scene.spheres, is_sphere) &&
           std::ranges::all_of(scene.planes, is_plane) && std::ranges::all_of(scene.transforms, is_invertible);
}

}  // namespace ibl::test
