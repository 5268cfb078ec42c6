#include "prepare/tangents.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <glm/geometric.hpp>

namespace ibl {
namespace {

/// For each vertex, one that stands for all with its position, normal and coordinates.
BulkVector<std::uint32_t> weld_vertices(const Mesh& mesh, const BulkVector<glm::vec2>& uvs) {
    const auto key = [&](std::uint32_t i) {
        const glm::vec3 p = mesh.positions[i];
        const glm::vec3 n = mesh.normals[i];
        return std::array{p.x, p.y, p.z, n.x, n.y, n.z, uvs[i].x, uvs[i].y};
    };
    BulkVector<std::uint32_t> order(mesh.positions.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::sort(order, {}, key);
    BulkVector<std::uint32_t> welded(order.size());
    for (std::size_t i = 0; i < order.size(); ++i)
        welded[order[i]] = i > 0 && key(order[i]) == key(order[i - 1]) ? welded[order[i - 1]] : order[i];
    return welded;
}

glm::dvec3 direction_or_zero(const glm::dvec3& vector) {
    const double length = glm::length(vector);
    return length > 0 ? vector / length : glm::dvec3(0);
}

/// A face's tangent as one of its corners sees it, weighted by the angle there: both in the plane of the vertex.
glm::vec3 share_of_corner(const Mesh& mesh, const glm::uvec3& corners, int corner, const glm::dvec3& tangent) {
    const glm::dvec3 normal = direction_or_zero(mesh.normals[corners[corner]]);
    const auto flattened = [&](const glm::dvec3& v) { return direction_or_zero(v - normal * glm::dot(normal, v)); };
    const auto edge = [&](int step) {
        return flattened(glm::dvec3(mesh.positions[corners[(corner + step) % 3]]) -
                         glm::dvec3(mesh.positions[corners[corner]]));
    };
    return flattened(tangent) * std::acos(std::clamp(glm::dot(edge(1), edge(2)), -1.0, 1.0));
}

}  // namespace

std::vector<std::optional<std::uint32_t>> missing_tangents(const Scene& scene) {
    std::vector<std::optional<std::uint32_t>> sets(scene.meshes.size());
    for (const MeshInstance& use : scene.instances) {
        const Mesh& mesh = *scene.meshes[use.mesh];
        if (sets[use.mesh] || !mesh.tangents.empty() || mesh.normals.empty()) continue;
        const Material& material = scene.materials[use.material];
        const Texture* normal_map = material.texture("normal");
        const std::uint32_t set = normal_map != nullptr ? normal_map->uv_set : 0;
        if (!mesh.uv_sets[set].empty() && needs_tangents(material)) sets[use.mesh] = set;
    }
    return sets;
}

BulkVector<glm::vec3> make_tangents(const Mesh& mesh, std::uint32_t uv_set) {
    const BulkVector<glm::vec2>& uvs = mesh.uv_sets[uv_set];
    const BulkVector<std::uint32_t> welded = weld_vertices(mesh, uvs);
    BulkVector<glm::vec3> sums(2 * welded.size(), glm::vec3(0));
    for (const glm::uvec3& corners : mesh.triangles) {
        const glm::dvec2 s = uvs[corners.y] - uvs[corners.x];
        const glm::dvec2 t = uvs[corners.z] - uvs[corners.x];
        const double area = s.x * t.y - s.y * t.x;
        if (area == 0 || !std::isfinite(area)) continue;
        const glm::dvec3 first = mesh.positions[corners.x];
        const glm::dvec3 tangent = ((glm::dvec3(mesh.positions[corners.y]) - first) * t.y -
                                    (glm::dvec3(mesh.positions[corners.z]) - first) * s.y) /
                                   area;
        for (int corner = 0; corner < 3; ++corner)
            sums[std::size_t{2} * welded[corners[corner]] + (area < 0 ? 1 : 0)] +=
                share_of_corner(mesh, corners, corner, tangent);
    }
    BulkVector<glm::vec3> tangents(sums.size());
    for (std::size_t i = 0; i < tangents.size(); ++i)
        tangents[i] = direction_or_zero(sums[std::size_t{2} * welded[i / 2] + i % 2]);
    return tangents;
}

}  // namespace ibl
