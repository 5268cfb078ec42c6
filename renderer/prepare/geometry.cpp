#include "prepare/geometry.hpp"

#include <cmath>
#include <vector>

#include <glm/geometric.hpp>

namespace ibl {
namespace {

/// Whether the camera is so near the sphere, for its size, that rounding its centre would show.
bool is_ground(const Sphere& sphere, const Camera& camera) {
    constexpr double large_in_views = 100;
    const double height = std::abs(glm::distance(camera.position, sphere.center) - sphere.radius);
    return sphere.radius > large_in_views * height;
}

kernel::Ground as_ground(const Sphere& sphere, const Camera& camera, const glm::dvec3& origin) {
    const glm::dvec3 normal = glm::normalize(camera.position - sphere.center);
    return {.anchor = {sphere.center + normal * sphere.radius - origin, 1}, .normal = {normal, 1 / sphere.radius}};
}

kernel::Ground as_ground(const Plane& plane, const glm::dvec3& origin) {
    const glm::dvec3 normal = glm::normalize(plane.normal);
    return {.anchor = {normal * glm::dot(plane.point - origin, normal), 1}, .normal = {normal, 0}};
}

}  // namespace

Geometry prepare_geometry(const Scene& scene, const glm::dvec3& origin) {
    Geometry geometry;
    std::vector<std::uint32_t> ground_materials;
    for (const Sphere& sphere : scene.spheres) {
        if (is_ground(sphere, scene.camera)) {
            geometry.grounds.push_back(as_ground(sphere, scene.camera, origin));
            ground_materials.push_back(sphere.material);
        } else {
            geometry.spheres.emplace_back(sphere.center - origin, sphere.radius);
            geometry.shape_materials.push_back(sphere.material);
        }
    }
    for (const Plane& plane : scene.planes) {
        geometry.grounds.push_back(as_ground(plane, origin));
        ground_materials.push_back(plane.material);
    }
    geometry.shape_materials.insert(geometry.shape_materials.end(), ground_materials.begin(), ground_materials.end());
    return geometry;
}

}  // namespace ibl
