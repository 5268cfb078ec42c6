#include "loader/outline.hpp"

#include <algorithm>
#include <limits>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "scene/outer_points.hpp"

namespace ibl::loader {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

double placed_radius(const Scene& scene, const Sphere& sphere) {
    return sphere.radius * glm::length(scene.transforms[sphere.transform][0]);
}

}  // namespace

Outline::Outline(const Scene& scene) : scene_(scene), uses_(scene.meshes.size()), giant_radius_(unbounded) {
    for (const MeshInstance& use : scene.instances) ++uses_[use.mesh];
    // A sphere is a ground if it dwarfs all the rest, and the camera as written stands on it.
    const auto largest =
        std::ranges::max_element(scene.spheres, {}, [&](const Sphere& one) { return placed_radius(scene, one); });
    if (largest != scene.spheres.end()) {
        const double radius = placed_radius(scene, *largest);
        const glm::dvec3 middle = scene.transforms[largest->transform] * glm::dvec4(largest->center, 1);
        if (glm::distance(middle, scene.camera.position) < 1.5 * radius) {
            giant_radius_ = radius / 2;
            measure();
            if (!is_empty() && radius > 15 * diagonal()) return;
            giant_radius_ = unbounded;
        }
    }
    measure();
}

void Outline::measure() {
    for (int axis = 0; axis < 3; ++axis) {
        low_[axis] = -reach(-glm::dmat3(1)[axis]);
        high_[axis] = reach(glm::dmat3(1)[axis]);
    }
}

double Outline::diagonal() const { return glm::distance(low_, high_); }

double Outline::reach_of_mesh(std::uint32_t mesh, const glm::dvec3& direction) const {
    // A mesh that is used very often is stood for by its box.
    constexpr std::size_t most_repeated_points = 1 << 22;
    const OuterPoints& points = OuterPoints::of(*scene_.meshes[mesh]);
    if ((uses_[mesh] - 1) * points.all().size() <= most_repeated_points) return points.reach(direction);
    double most = -unbounded;
    for (const glm::vec3& corner : points.corners()) most = std::max(most, glm::dot(glm::dvec3(corner), direction));
    return most;
}

double Outline::reach(const glm::dvec3& direction) const {
    double most = -unbounded;
    for (const Sphere& sphere : scene_.spheres) {
        if (placed_radius(scene_, sphere) >= giant_radius_) continue;
        const glm::dvec4 own = glm::dvec4(direction, 0) * scene_.transforms[sphere.transform];
        most =
            std::max(most, glm::dot(own, glm::dvec4(sphere.center, 1)) + sphere.radius * glm::length(glm::dvec3(own)));
    }
    for (const MeshInstance& use : scene_.instances) {
        const glm::dvec4 own = glm::dvec4(direction, 0) * scene_.transforms[use.transform];
        most = std::max(most, reach_of_mesh(use.mesh, own) + own.w);
    }
    return most;
}

}  // namespace ibl::loader
