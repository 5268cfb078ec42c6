#include "prepare/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <glm/gtc/matrix_transform.hpp>

#include "core/hash.hpp"
#include "prepare/shape_index.hpp"

namespace ibl {
namespace {

/// The factor by which a transform scales all lengths, if it keeps spheres round.
std::optional<double> uniform_scale(const glm::dmat4& transform) {
    const glm::dmat3 products = glm::transpose(glm::dmat3(transform)) * glm::dmat3(transform);
    const double squared = (products[0][0] + products[1][1] + products[2][2]) / 3;
    const glm::dmat3 error = products / squared - glm::dmat3(1);
    // Allows for matrices that were written with six or seven digits.
    if (glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) > 1e-5) return std::nullopt;
    return std::sqrt(squared);
}

glm::dmat4 transform_from(const glm::dvec3& origin, const Scene& scene, const Object& object) {
    return glm::translate(glm::dmat4(1), -origin) * scene.posed(scene.transforms[object.transform]);
}

/// Calls `visit(first, end)` for each run of the scene's spheres that have one transform.
template <class Visitor>
void for_each_run_of_spheres(const Scene& scene, const Visitor& visit) {
    const auto count = static_cast<std::uint32_t>(scene.spheres.size());
    for (std::uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && scene.spheres[end].transform == scene.spheres[first].transform) ++end;
        visit(first, end);
    }
}

/// Floats are densest near zero, so a scene that lies far from the origin is moved there while still in doubles.
glm::dvec3 working_origin(const Camera& camera) {
    constexpr double far_in_views = 16;
    const bool far = glm::length(camera.target) > far_in_views * glm::distance(camera.position, camera.target);
    return far ? camera.target : glm::dvec3(0);
}

void add_round_shapes(const Scene& scene, const Viewpoint& viewpoint, const PointMover& move_points,
                      Geometry& geometry) {
    std::vector<std::uint32_t> stretched;
    geometry.spheres.reserve(scene.spheres.size());
    for_each_run_of_spheres(scene, [&](std::uint32_t first, std::uint32_t end) {
        const glm::dmat4 transform = transform_from(viewpoint.origin, scene, scene.spheres[first]);
        const std::optional<double> scale = uniform_scale(transform);
        const BulkVector<glm::vec4> centers = moved_points(
            scale ? end - first : 0, [&](std::size_t i) { return scene.spheres[first + i].center; }, transform,
            move_points);
        for (std::uint32_t i = first; i < end; ++i) {
            const Sphere& sphere = scene.spheres[i];
            if (!scale) {
                geometry.ellipsoids.push_back(
                    placement_of(glm::scale(glm::translate(transform, sphere.center), glm::dvec3(sphere.radius))));
                stretched.push_back(i);
            } else if (!std::ranges::binary_search(viewpoint.giants, i)) {
                geometry.spheres.emplace_back(glm::vec3(centers[i - first]), sphere.radius * *scale);
                geometry.scene_spheres.push_back(i);
            }
        }
    });
    std::ranges::copy(stretched, std::back_inserter(geometry.scene_spheres));
    std::ranges::copy(viewpoint.giants, std::back_inserter(geometry.scene_spheres));
}

}  // namespace

Viewpoint viewpoint_of(const Scene& scene) {
    constexpr double large_in_views = 100;
    Viewpoint viewpoint{working_origin(scene.camera)};
    for_each_run_of_spheres(scene, [&](std::uint32_t first, std::uint32_t end) {
        const glm::dmat4 transform = transform_from(scene.camera.position, scene, scene.spheres[first]);
        const std::optional<double> scale = uniform_scale(transform);
        for (std::uint32_t i = first; scale && i < end; ++i) {
            const double radius = scene.spheres[i].radius * *scale;
            if (radius > large_in_views * std::abs(glm::length(moved(transform, scene.spheres[i].center)) - radius))
                viewpoint.giants.push_back(i);
        }
    });
    return viewpoint;
}

std::uint64_t inputs_of_geometry(const Scene& scene, const Viewpoint& viewpoint) {
    Hasher hasher;
    hasher.add_each(viewpoint.origin, scene.planes.size(), scene.pose.has_value(), scene.pose.value_or(glm::dmat4(1)));
    hasher.add_values(viewpoint.giants).add_values(scene.transforms);
    for (const Sphere& sphere : scene.spheres)
        hasher.add_value(std::array<double, 5>{sphere.center.x, sphere.center.y, sphere.center.z, sphere.radius,
                                               static_cast<double>(sphere.transform)});
    for (const MeshInstance& use : scene.instances) hasher.add_value(std::array{use.mesh, use.transform});
    return hasher.value();
}

Geometry prepare_geometry(const Scene& scene, const Viewpoint& viewpoint, const MeshTrees& trees,
                          const PointMover& move_points) {
    Geometry geometry{.origin = viewpoint.origin, .instances = place_instances(scene, trees, viewpoint.origin)};
    add_round_shapes(scene, viewpoint, move_points, geometry);
    geometry.index = {.spheres = static_cast<int>(geometry.spheres.size()),
                      .ellipsoids = static_cast<int>(geometry.ellipsoids.size()),
                      .planes = static_cast<int>(viewpoint.giants.size() + scene.planes.size()),
                      .instances = static_cast<int>(geometry.instances.list.size())};
    index_shapes(geometry);
    return geometry;
}

std::vector<kernel::Plane> prepare_planes(const Scene& scene, const Viewpoint& viewpoint) {
    std::vector<kernel::Plane> planes;
    for (const std::uint32_t giant : viewpoint.giants) {
        const Sphere& sphere = scene.spheres[giant];
        const glm::dmat4 transform = transform_from(viewpoint.origin, scene, sphere);
        const glm::dvec3 center = moved(transform, sphere.center);
        const double radius = sphere.radius * uniform_scale(transform).value();
        const glm::dvec3 normal = glm::normalize(scene.camera.position - viewpoint.origin - center);
        planes.push_back({{center + normal * radius, 1}, {normal, 1 / radius}});
    }
    for (const Plane& plane : scene.planes) {
        const glm::dmat4 transform = transform_from(viewpoint.origin, scene, plane);
        const glm::dvec3 normal = glm::normalize(plane.normal * glm::inverse(glm::dmat3(transform)));
        planes.push_back({{normal * glm::dot(moved(transform, plane.point), normal), 1}, {normal, 0}});
    }
    return planes;
}

BulkVector<std::uint32_t> for_each_shape(const Scene& scene, const Geometry& geometry, std::uint32_t Object::*member) {
    BulkVector<std::uint32_t> values;
    values.reserve(scene.spheres.size() + scene.planes.size() + scene.instances.size());
    for (const std::uint32_t sphere : geometry.scene_spheres) values.push_back(scene.spheres[sphere].*member);
    for (const Object& plane : scene.planes) values.push_back(plane.*member);
    for (const Object& use : scene.instances) values.push_back(use.*member);
    return values;
}

}  // namespace ibl
