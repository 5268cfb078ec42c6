#include "scene/flat_mesh.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace ibl {
namespace {

/// Turns an area's vector as `axes` turns its edges.
glm::dmat3 area_transform(const glm::dmat3& axes) {
    return {glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]), glm::cross(axes[0], axes[1])};
}

double size_of_matrix(const glm::dmat3& matrix) {
    return glm::length(matrix[0]) + glm::length(matrix[1]) + glm::length(matrix[2]);
}

}  // namespace

std::optional<MeshPlane> plane_of(const Mesh& mesh) {
    if (mesh.triangles.empty()) return std::nullopt;
    const glm::dvec3 point = mesh.positions[mesh.triangles[0].x];
    glm::dvec3 area(0);
    for (const glm::uvec3& corners : mesh.triangles) {
        const glm::dvec3 first = mesh.positions[corners.x];
        const glm::dvec3 own =
            glm::cross(glm::dvec3(mesh.positions[corners.y]) - first, glm::dvec3(mesh.positions[corners.z]) - first);
        area += glm::dot(area, own) < 0 ? -own : own;
    }
    if (!std::isnormal(glm::length(area))) return std::nullopt;
    const glm::dvec3 normal = glm::normalize(area);
    double width = 0;
    double thickness = 0;
    for (const glm::uvec3& corners : mesh.triangles) {
        for (const unsigned vertex : {corners.x, corners.y, corners.z}) {
            const glm::dvec3 offset = glm::dvec3(mesh.positions[vertex]) - point;
            width = std::max(width, glm::length(offset));
            thickness = std::max(thickness, std::abs(glm::dot(offset, normal)));
        }
    }
    // Allows for positions that were written with four or five digits.
    if (thickness > 1e-4 * width) return std::nullopt;
    return MeshPlane{point, normal};
}

bool keeps_an_area(const glm::dmat4& transform) {
    const glm::dmat3 axes(transform);
    return size_of_matrix(area_transform(axes)) > 1e-9 * size_of_matrix(axes) * size_of_matrix(axes);
}

std::optional<glm::dmat4> thickened(const glm::dmat4& transform, const MeshPlane& plane) {
    const glm::dmat3 axes(transform);
    const glm::dmat3 areas = area_transform(axes);
    const glm::dvec3 area = areas * plane.normal;
    if (!keeps_an_area(transform) || glm::length(area) <= 1e-6 * size_of_matrix(areas)) return std::nullopt;
    // A point's height above the plane now goes along the new normal, scaled like the plane's own lengths.
    const glm::dvec3 rise = area / std::sqrt(glm::length(area)) - axes * plane.normal;
    const glm::dvec4 height(plane.normal, -glm::dot(plane.normal, plane.point));
    return transform + glm::outerProduct(glm::dvec4(rise, 0), height);
}

}  // namespace ibl
