#include "prepare/charts.hpp"

#include <algorithm>

#include <glm/gtc/matrix_transform.hpp>

#include "scene/material_traits.hpp"

namespace ibl {
namespace {

bool needs_charts(const Scene& scene) {
    std::vector<char> needs(scene.materials.size());
    std::ranges::transform(scene.materials, needs.begin(), [](const Material& material) {
        return !material.textures().empty() || has_holes(material) || needs_tangents(material);
    });
    const auto has_need = [&](const Object& object) { return needs[object.material] != 0; };
    return std::ranges::any_of(scene.spheres, has_need) || std::ranges::any_of(scene.planes, has_need);
}

kernel::Chart chart_of(const Sphere& sphere, const glm::dmat4& transform) {
    const glm::dmat3 axes = glm::dmat3(transform) * sphere.radius;
    return {{{axes[0], 0}, {axes[1], 0}, {axes[2], 1}}};
}

kernel::Chart chart_of(const Plane& plane, const glm::dmat4& transform) {
    const glm::dvec3 up = glm::normalize(plane.normal);
    const glm::dvec3 point = moved(transform, plane.point);
    const auto row_for = [&](const glm::dvec3& axis) {
        const glm::dvec3 gradient = axis * glm::inverse(glm::dmat3(transform));
        return glm::vec4(gradient, -glm::dot(gradient, point));
    };
    return {{row_for(turned_x(up)), row_for(glm::cross(turned_x(up), up)), glm::vec4(0)}};
}

}  // namespace

glm::dvec3 turned_x(const glm::dvec3& up) {
    const double level = up.x * up.x + up.z * up.z;
    if (level == 0) return {1, 0, 0};
    const double share = up.x * (1 - up.y) / level;
    return {1 - share * up.x, -up.x, -share * up.z};
}

BulkVector<kernel::Chart> prepare_charts(const Scene& scene, const Geometry& geometry) {
    BulkVector<kernel::Chart> charts;
    if (!needs_charts(scene)) return charts;
    const auto add = [&](const auto& shape) {
        charts.push_back(chart_of(
            shape, glm::translate(glm::dmat4(1), -geometry.origin) * scene.posed(scene.transforms[shape.transform])));
    };
    for (const std::uint32_t sphere : geometry.scene_spheres) add(scene.spheres[sphere]);
    for (const Plane& plane : scene.planes) add(plane);
    return charts;
}

}  // namespace ibl
