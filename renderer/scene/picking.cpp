#include "scene/picking.hpp"

#include <cmath>
#include <limits>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "scene/camera_matrices.hpp"
#include "scene/material_traits.hpp"

namespace ibl {
namespace {

/// Finds the first surface along one line, by trying them all. That needs no device and no tree.
class SurfaceSearch {
public:
    SurfaceSearch(const Scene& scene, const Line& line) : scene_(scene), line_(line) {
        for (const Sphere& sphere : scene.spheres) try_sphere(sphere);
        for (const Plane& plane : scene.planes) try_plane(plane);
        for (const MeshInstance& use : scene.instances) try_mesh(use);
    }

    const std::optional<PickedSurface>& found() const { return found_; }

private:
    Line in_axes_of(const Object& object) const {
        const glm::dmat4 inverse = glm::inverse(scene_.transforms[object.transform]);
        return {inverse * glm::dvec4(line_.origin, 1), inverse * glm::dvec4(line_.direction, 0)};
    }

    void keep_if_nearer(const Object& object, double distance, const glm::dvec3& own_normal,
                        std::uint32_t model_material = 0) {
        const Material& material = scene_.materials[object.material];
        const bool is_nearer = distance > 0 && distance < distance_;  // NaN is not
        if (!is_nearer || is_hidden(material)) return;
        distance_ = distance;
        const glm::dvec3 normal =
            glm::normalize(own_normal * glm::inverse(glm::dmat3(scene_.transforms[object.transform])));
        const glm::dvec3 way = glm::reflect(line_.direction, normal);
        const glm::dvec2 mirrored(std::atan2(way.x, way.z), std::atan2(way.y, std::hypot(way.x, way.z)));
        found_ = {object, model_material, line_.origin + distance * line_.direction, glm::degrees(mirrored)};
        if (catches_shadows(material)) found_.reset();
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
            keep_if_nearer(use, glm::dot(origin - first, face) / facing, glm::length(smooth) > 0 ? smooth : face,
                           use.model_material);
        }
    }

    const Scene& scene_;
    Line line_;
    double distance_ = std::numeric_limits<double>::infinity();
    std::optional<PickedSurface> found_;
};

}  // namespace

std::optional<PickedSurface> pick_surface(const Scene& objects, const Camera& camera, const Film& film,
                                          const glm::dvec2& point) {
    return SurfaceSearch(objects, line_of_sight(camera, film, point)).found();
}

}  // namespace ibl
