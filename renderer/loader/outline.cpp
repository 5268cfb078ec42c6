#include "loader/outline.hpp"

#include <algorithm>
#include <limits>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace ibl::loader {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

std::vector<glm::vec3> used_positions(const Mesh& mesh) {
    std::vector<char> is_used(mesh.positions.size());
    for (const glm::uvec3& corners : mesh.triangles) is_used[corners.x] = is_used[corners.y] = is_used[corners.z] = 1;
    std::vector<glm::vec3> used;
    used.reserve(is_used.size());
    for (std::size_t i = 0; i < is_used.size(); ++i) {
        if (is_used[i] != 0) used.push_back(mesh.positions[i]);
    }
    return used;
}

std::vector<glm::vec3> corners_around(const std::vector<glm::vec3>& points) {
    glm::vec3 low = points.front();
    glm::vec3 high = low;
    for (const glm::vec3& point : points) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    std::vector<glm::vec3> corners(8);
    for (int i = 0; i < 8; ++i) corners[i] = glm::mix(low, high, glm::bvec3(i & 1, i & 2, i & 4));
    return corners;
}

double farthest_along(const glm::dvec3& direction, const std::vector<glm::vec3>& points) {
    double most = -unbounded;
    for (const glm::vec3& point : points) most = std::max(most, glm::dot(glm::dvec3(point), direction));
    return most;
}

double placed_radius(const Scene& scene, const Sphere& sphere) {
    return sphere.radius * glm::length(scene.transforms[sphere.transform][0]);
}

}  // namespace

Outline::Outline(const Scene& scene) : scene_(scene), points_(scene.meshes.size()), giant_radius_(unbounded) {
    std::vector<std::size_t> uses(scene.meshes.size());
    for (const MeshInstance& use : scene.instances) ++uses[use.mesh];
    for (std::size_t mesh = 0; mesh < uses.size(); ++mesh) {
        if (uses[mesh] == 0) continue;
        // A mesh that is used very often is stood for by its box.
        constexpr std::size_t most_repeated_points = 1 << 22;
        points_[mesh] = used_positions(*scene.meshes[mesh]);
        if ((uses[mesh] - 1) * points_[mesh].size() > most_repeated_points)
            points_[mesh] = corners_around(points_[mesh]);
    }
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
        most = std::max(most, farthest_along(own, points_[use.mesh]) + own.w);
    }
    return most;
}

}  // namespace ibl::loader
