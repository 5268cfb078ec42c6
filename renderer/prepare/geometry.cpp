#include "prepare/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <glm/gtc/matrix_transform.hpp>

namespace ibl {
namespace {

/// Fewer centres than this are moved faster than a kernel is launched.
constexpr std::size_t fewest_for_a_launch = 256;

/// The factor by which a transform scales all lengths, if it keeps spheres round.
std::optional<double> uniform_scale(const glm::dmat4& transform) {
    const glm::dmat3 products = glm::transpose(glm::dmat3(transform)) * glm::dmat3(transform);
    const double squared = (products[0][0] + products[1][1] + products[2][2]) / 3;
    const glm::dmat3 error = products / squared - glm::dmat3(1);
    // Allows for matrices that were written with six or seven digits.
    if (glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) > 1e-5) return std::nullopt;
    return std::sqrt(squared);
}

glm::dvec3 moved(const glm::dmat4& transform, const glm::dvec3& point) { return transform * glm::dvec4(point, 1); }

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
        const BulkVector<glm::vec4> centers = moved_centers(spheres, transform);
        for (std::size_t i = 0; i < spheres.size(); ++i) {
            const double radius = spheres[i].radius * *scale;
            if (is_ground(glm::vec3(centers[i]), radius)) {
                add_ground_sphere(moved(transform, spheres[i].center), radius, spheres[i]);
            } else {
                geometry_.spheres.emplace_back(glm::vec3(centers[i]), radius);
                geometry_.shape_materials.push_back(spheres[i].material);
            }
        }
    }

    void add_plane(const Plane& plane) {
        const glm::dmat4 transform = transform_of(plane);
        const glm::dvec3 normal = glm::normalize(plane.normal * glm::inverse(glm::dmat3(transform)));
        geometry_.grounds.push_back({{normal * glm::dot(moved(transform, plane.point), normal), 1}, {normal, 0}});
        ground_materials_.push_back(plane.material);
    }

    Geometry finish() {
        auto& materials = geometry_.shape_materials;
        materials.insert(materials.end(), ellipsoid_materials_.begin(), ellipsoid_materials_.end());
        materials.insert(materials.end(), ground_materials_.begin(), ground_materials_.end());
        return std::move(geometry_);
    }

private:
    glm::dmat4 transform_of(const Object& object) const {
        return glm::translate(glm::dmat4(1), -geometry_.origin) * scene_.transforms[object.transform];
    }

    BulkVector<glm::vec4> moved_centers(std::span<const Sphere> spheres, const glm::dmat4& transform) const {
        BulkVector<glm::vec4> centers(spheres.size());
        if (spheres.size() < fewest_for_a_launch || glm::dmat3(transform) == glm::dmat3(1)) {
            std::ranges::transform(spheres, centers.begin(),
                                   [&](const Sphere& s) { return glm::vec4(moved(transform, s.center), 1); });
            return centers;
        }
        // Taken from the point that lands on the origin, so that floats lose no more than the result must.
        const glm::dvec3 pivot = moved(glm::inverse(transform), glm::dvec3(0));
        std::ranges::transform(spheres, centers.begin(),
                               [&](const Sphere& s) { return glm::vec4(s.center - pivot, 1); });
        move_points_(glm::mat4(glm::translate(transform, pivot)), centers);
        return centers;
    }

    /// Whether the camera is so near the sphere, for its size, that rounding its centre would show.
    bool is_ground(const glm::dvec3& center, double radius) const {
        constexpr double large_in_views = 100;
        return radius > large_in_views * std::abs(glm::distance(camera_, center) - radius);
    }

    void add_ground_sphere(const glm::dvec3& center, double radius, const Object& object) {
        const glm::dvec3 normal = glm::normalize(camera_ - center);
        geometry_.grounds.push_back({{center + normal * radius, 1}, {normal, 1 / radius}});
        ground_materials_.push_back(object.material);
    }

    void add_ellipsoid(const Sphere& sphere, const glm::dmat4& transform) {
        const glm::dmat3 rows = glm::transpose(glm::inverse(glm::dmat3(transform) * sphere.radius));
        const glm::dvec3 center = moved(transform, sphere.center);
        geometry_.ellipsoids.push_back({{{rows[0], center.x}, {rows[1], center.y}, {rows[2], center.z}}});
        ellipsoid_materials_.push_back(sphere.material);
    }

    const Scene& scene_;
    const PointMover& move_points_;
    glm::dvec3 camera_;
    Geometry geometry_;
    std::vector<std::uint32_t> ellipsoid_materials_;
    std::vector<std::uint32_t> ground_materials_;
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

glm::vec3 half_extent(const kernel::Ellipsoid& ellipsoid) {
    const glm::dmat3 inverse_rows(glm::dvec3(ellipsoid.rows[0]), glm::dvec3(ellipsoid.rows[1]),
                                  glm::dvec3(ellipsoid.rows[2]));
    const glm::dmat3 rows = glm::inverse(inverse_rows);
    return {glm::length(rows[0]), glm::length(rows[1]), glm::length(rows[2])};
}

}  // namespace ibl
