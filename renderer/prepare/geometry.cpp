#include "prepare/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <glm/gtc/matrix_transform.hpp>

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

class GeometryBuilder {
public:
    GeometryBuilder(const Scene& scene, const glm::dvec3& origin, const PointMover& move_points)
        : scene_(scene),
          move_points_(move_points),
          camera_(scene.camera.position - origin),
          geometry_{.origin = origin} {
        geometry_.spheres.reserve(scene.spheres.size());
    }

    /// All have the same transform.
    void add_spheres(std::span<const Sphere> spheres) {
        const glm::dmat4 transform = transform_of(spheres.front());
        const std::optional<double> scale = uniform_scale(transform);
        if (!scale) {
            for (const Sphere& sphere : spheres) add_ellipsoid(sphere, transform);
            return;
        }
        const BulkVector<glm::vec4> centers = moved_points(
            spheres.size(), [&](std::size_t i) { return spheres[i].center; }, transform, move_points_);
        for (std::size_t i = 0; i < spheres.size(); ++i) {
            const double radius = spheres[i].radius * *scale;
            if (is_ground(glm::vec3(centers[i]), radius)) {
                add_ground_sphere(moved(transform, spheres[i].center), radius, spheres[i]);
            } else {
                geometry_.spheres.emplace_back(glm::vec3(centers[i]), radius);
                add_shape_of(spheres[i]);
            }
        }
    }

    void add_plane(const Plane& plane) {
        const glm::dmat4 transform = transform_of(plane);
        const glm::dvec3 normal = glm::normalize(plane.normal * glm::inverse(glm::dmat3(transform)));
        geometry_.grounds.push_back({{normal * glm::dot(moved(transform, plane.point), normal), 1}, {normal, 0}});
        ground_objects_.push_back(plane);
    }

    Geometry finish() {
        for (const Object& object : ellipsoid_objects_) add_shape_of(object);
        for (const Object& object : ground_objects_) add_shape_of(object);
        for (const Object& object : scene_.instances) add_shape_of(object);
        geometry_.meshes = prepare_meshes(scene_, geometry_.origin, move_points_, geometry_.nodes);
        geometry_.index = {.spheres = static_cast<int>(geometry_.spheres.size()),
                           .ellipsoids = static_cast<int>(geometry_.ellipsoids.size()),
                           .grounds = static_cast<int>(geometry_.grounds.size())};
        index_shapes(geometry_);
        return std::move(geometry_);
    }

private:
    void add_shape_of(const Object& object) {
        geometry_.shape_materials.push_back(object.material);
        geometry_.shape_ids.push_back(object.id);
    }

    glm::dmat4 transform_of(const Object& object) const {
        return glm::translate(glm::dmat4(1), -geometry_.origin) * scene_.transforms[object.transform];
    }

    /// Whether the camera is so near the sphere, for its size, that rounding its centre would show.
    bool is_ground(const glm::dvec3& center, double radius) const {
        constexpr double large_in_views = 100;
        return radius > large_in_views * std::abs(glm::distance(camera_, center) - radius);
    }

    void add_ground_sphere(const glm::dvec3& center, double radius, const Object& object) {
        const glm::dvec3 normal = glm::normalize(camera_ - center);
        geometry_.grounds.push_back({{center + normal * radius, 1}, {normal, 1 / radius}});
        ground_objects_.push_back(object);
    }

    void add_ellipsoid(const Sphere& sphere, const glm::dmat4& transform) {
        geometry_.ellipsoids.push_back(
            placement_of(glm::scale(glm::translate(transform, sphere.center), glm::dvec3(sphere.radius))));
        ellipsoid_objects_.push_back(sphere);
    }

    const Scene& scene_;
    const PointMover& move_points_;
    glm::dvec3 camera_;
    Geometry geometry_;
    std::vector<Object> ellipsoid_objects_;
    std::vector<Object> ground_objects_;
};

}  // namespace

Geometry prepare_geometry(const Scene& scene, const glm::dvec3& origin, const PointMover& move_points) {
    GeometryBuilder builder(scene, origin, move_points);
    for (auto first = scene.spheres.begin(); first != scene.spheres.end();) {
        const auto end =
            std::find_if(first, scene.spheres.end(), [&](const Sphere& s) { return s.transform != first->transform; });
        builder.add_spheres({first, end});
        first = end;
    }
    for (const Plane& plane : scene.planes) builder.add_plane(plane);
    return builder.finish();
}

}  // namespace ibl
