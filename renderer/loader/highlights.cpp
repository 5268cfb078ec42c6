#include "loader/highlights.hpp"

#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "scene/camera_matrices.hpp"
#include "scene/material_traits.hpp"

namespace ibl::loader {
namespace {

struct Line {
    glm::dvec3 origin;
    glm::dvec3 direction;
};

Line line_of_sight(const Camera& camera, const Film& film, const glm::dvec2& point) {
    const glm::dmat3 axes = camera_to_world(camera);
    const glm::dvec2 offset(point.x - film.width / 2.0, film.height / 2.0 - point.y);
    if (camera.type == Projection::orthographic)
        return {camera.position + axes * glm::dvec3(offset * (camera.view_height / film.height), 0), -axes[2]};
    if (camera.type == Projection::panorama) {
        const glm::dvec2 degrees = offset * glm::dvec2(-360.0 / film.width, -180.0 / film.height);
        return {camera.position, axes * -axes_of_orbit(degrees)[2]};
    }
    const double pixel = 2 * std::tan(glm::radians(camera.fov) / 2) / film.height;
    return {camera.position, glm::normalize(axes * glm::dvec3(offset * pixel, -1))};
}

/// Finds the first surface along one line, by trying them all. No device has started yet, and no tree is built.
class SurfaceSearch {
public:
    SurfaceSearch(const Scene& scene, const Line& line) : scene_(scene), line_(line) {
        for (const Sphere& sphere : scene.spheres) try_sphere(sphere);
        for (const Plane& plane : scene.planes) try_plane(plane);
        for (const MeshInstance& use : scene.instances) try_mesh(use);
    }

    /// Nothing if there is only the background, or a shadow catcher that shows it.
    const std::optional<glm::dvec3>& normal() const { return normal_; }

private:
    Line in_axes_of(const Object& object) const {
        const glm::dmat4 inverse = glm::inverse(scene_.transforms[object.transform]);
        return {inverse * glm::dvec4(line_.origin, 1), inverse * glm::dvec4(line_.direction, 0)};
    }

    void keep_if_nearer(const Object& object, double distance, const glm::dvec3& own_normal) {
        const Material& material = scene_.materials[object.material];
        const bool is_nearer = distance > 0 && distance < distance_;  // NaN is not
        if (!is_nearer || is_hidden(material)) return;
        distance_ = distance;
        normal_ = glm::normalize(own_normal * glm::inverse(glm::dmat3(scene_.transforms[object.transform])));
        if (catches_shadows(material)) normal_.reset();
    }

    void try_sphere(const Sphere& sphere) {
        const auto [origin, direction] = in_axes_of(sphere);
        const double nearest = glm::dot(sphere.center - origin, direction) / glm::dot(direction, direction);
        const glm::dvec3 gap = origin + nearest * direction - sphere.center;
        const double half =
            std::sqrt((sphere.radius * sphere.radius - glm::dot(gap, gap)) / glm::dot(direction, direction));
        for (const double step : {-half, half}) keep_if_nearer(sphere, nearest + step, gap + step * direction);
    }

    void try_plane(const Plane& plane) {
        const auto [origin, direction] = in_axes_of(plane);
        keep_if_nearer(plane, glm::dot(plane.point - origin, plane.normal) / glm::dot(direction, plane.normal),
                       plane.normal);
    }

    void try_mesh(const MeshInstance& use) {
        const auto [origin, direction] = in_axes_of(use);
        const Mesh& mesh = *scene_.meshes[use.mesh];
        const glm::dmat3 inverse = glm::inverse(glm::dmat3(scene_.transforms[use.transform]));
        const bool shows_backs = scene_.materials[use.material].number("single_sided") == 0;
        for (const glm::uvec3& corners : mesh.triangles) {
            const glm::dvec3 first = mesh.positions[corners[0]];
            const glm::dvec3 to_second = glm::dvec3(mesh.positions[corners[1]]) - first;
            const glm::dvec3 to_third = glm::dvec3(mesh.positions[corners[2]]) - first;
            const glm::dvec3 face = glm::cross(to_second, to_third);
            const double facing = -glm::dot(direction, face);
            const glm::dvec3 turn = glm::cross(origin - first, direction) / facing;
            const double second = glm::dot(to_third, turn);
            const double third = -glm::dot(to_second, turn);
            constexpr double slack = 1e-9;  // so that the line cannot slip between two triangles
            const bool is_inside = second >= -slack && third >= -slack && second + third <= 1 + slack;
            if (!is_inside || (facing < 0 && !shows_backs)) continue;
            glm::dvec3 smooth(0);
            const glm::dvec3 weights(1 - second - third, second, third);
            for (int i = 0; i < 3 && !mesh.normals.empty(); ++i) {
                const glm::dvec3 own = mesh.normals[corners[i]];
                smooth +=
                    weights[i] * own / glm::length(own * inverse);  // each counts as a unit vector in the scene's axes
            }
            keep_if_nearer(use, glm::dot(origin - first, face) / facing, glm::length(smooth) > 0 ? smooth : face);
        }
    }

    const Scene& scene_;
    Line line_;
    double distance_ = std::numeric_limits<double>::infinity();
    std::optional<glm::dvec3> normal_;
};

}  // namespace

void aim_panels(std::span<const Highlight> highlights, const Scene& visible, Scene& scene, Document& document) {
    const Film& film = scene.film;
    for (const auto& [panel, point, node, key_path] : highlights) {
        const std::string where = fmt::format("the point {}, {}", point.x, point.y);
        if (point.x < 0 || point.y < 0 || point.x > film.width || point.y > film.height) {
            document.fail(node->place, key_path,
                          fmt::format("{} is outside the picture of {} x {}", where, film.width, film.height));
            continue;
        }
        const Line line = line_of_sight(scene.camera, film, point);
        const std::optional<glm::dvec3> normal = SurfaceSearch(visible, line).normal();
        if (!normal) {
            document.fail(node->place, key_path,
                          where + " shows the background, which mirrors nothing; choose a point on an object");
            continue;
        }
        const glm::dvec3 way = glm::reflect(line.direction, *normal);
        glm::dvec2& direction = scene.environment.panels[panel].direction;
        direction = glm::degrees(glm::dvec2(std::atan2(way.x, way.z), std::atan2(way.y, std::hypot(way.x, way.z))));
        document.note_direction(node, direction);
    }
    document.throw_if_failed();
}

}  // namespace ibl::loader
