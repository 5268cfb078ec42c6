#include "relief/displacement.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "model/topology.hpp"

namespace ibl {
namespace {

glm::vec3 unit_or_none(const glm::dvec3& vector) { return vector == glm::dvec3(0) ? vector : glm::normalize(vector); }

glm::dvec3 area_of_face(const Mesh& mesh, const glm::uvec3& corners) {
    const glm::dvec3 first = mesh.positions[corners.x];
    return glm::cross(glm::dvec3(mesh.positions[corners.y]) - first, glm::dvec3(mesh.positions[corners.z]) - first);
}

/// For each vertex, the sum over its faces.
std::vector<glm::dvec3> areas_around(const Mesh& mesh) {
    std::vector<glm::dvec3> areas(mesh.positions.size(), glm::dvec3(0));
    for (const glm::uvec3& corners : mesh.triangles) {
        const glm::dvec3 area = area_of_face(mesh, corners);
        for (int i = 0; i < 3; ++i) areas[corners[i]] += area;
    }
    return areas;
}

struct ReliefVertex {
    std::uint64_t place = 0;
    std::uint32_t part = 0;
    std::uint32_t index = 0;

    auto operator<=>(const ReliefVertex&) const = default;
};

/// Calls `visit` with each run of vertices that lie in one place.
template <class Visit>
void each_place(std::span<const ReliefVertex> sorted, const Visit& visit) {
    for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
        while (end < sorted.size() && sorted[end].place == sorted[first].place) ++end;
        visit(sorted.subspan(first, end - first));
    }
}

bool are_smooth(const glm::vec3& one, const glm::vec3& other) { return glm::dot(one, other) > 0.999F; }

/// The move of one unit that raises all the faces of a crease alike, as far as that is sensible.
glm::vec3 mitre_of(std::span<const glm::vec3> normals) {
    glm::vec3 mean(0);
    for (const glm::vec3& normal : normals) mean += normal / static_cast<float>(normals.size());
    return mean / std::max(glm::dot(mean, mean), 0.25F);
}

}  // namespace

void displace(std::span<Relief> parts, const Pinned& pinned) {
    std::vector<ReliefVertex> vertices;
    std::vector<std::vector<glm::dvec3>> before;
    std::vector<std::vector<glm::dvec3>> after;
    for (std::uint32_t part = 0; part < parts.size(); ++part) {
        Mesh& mesh = parts[part].mesh;
        for (std::uint32_t i = 0; i < mesh.positions.size(); ++i) {
            vertices.push_back({point_key(mesh.positions[i]), part, i});
            mesh.normals[i] = unit_or_none(mesh.normals[i]);
        }
        before.push_back(areas_around(mesh));
    }
    std::ranges::sort(vertices);

    std::vector<glm::vec3> normals;
    each_place(vertices, [&](std::span<const ReliefVertex> together) {
        if (pinned.contains(together.front().place)) return;
        float height = 0;
        normals.clear();
        for (const auto& [place, part, i] : together) {
            const auto& [mesh, heights, uv_set] = parts[part];
            height += heights.at(mesh.uv_sets[uv_set].empty() ? glm::vec2(0) : mesh.uv_sets[uv_set][i]);
            const glm::vec3 own = mesh.normals[i];
            if (std::ranges::none_of(normals, [&](const glm::vec3& known) { return are_smooth(own, known); }))
                normals.push_back(own);
        }
        const glm::vec3 move = mitre_of(normals) * (height / static_cast<float>(together.size()));
        for (const auto& [place, part, i] : together) parts[part].mesh.positions[i] += move;
    });

    // Only the change of the faces is added to a normal, so that a coarse mesh that was smooth shows no facets.
    for (const Relief& part : parts) after.push_back(areas_around(part.mesh));
    each_place(vertices, [&](std::span<const ReliefVertex> together) {
        const auto normal_of = [&](const ReliefVertex& vertex) -> glm::vec3& {
            return parts[vertex.part].mesh.normals[vertex.index];
        };
        constexpr std::size_t most_neighbours = 512;  // of a pole
        normals.clear();
        for (const ReliefVertex& own : together) {
            glm::dvec3 was(0);
            glm::dvec3 is(0);
            for (const ReliefVertex& other : together.size() > most_neighbours ? std::span(&own, 1) : together) {
                if (!are_smooth(normal_of(own), normal_of(other))) continue;
                was += before[other.part][other.index];
                is += after[other.part][other.index];
            }
            normals.push_back(unit_or_none(normal_of(own) + unit_or_none(is) - unit_or_none(was)));
        }
        for (std::size_t i = 0; i < together.size(); ++i) normal_of(together[i]) = normals[i];
    });
    for (Relief& part : parts)
        std::erase_if(part.mesh.triangles,
                      [&](const glm::uvec3& corners) { return area_of_face(part.mesh, corners) == glm::dvec3(0); });
}

Mesh transformed(const Mesh& mesh, const glm::dmat3& transform) {
    Mesh copy{mesh.positions, mesh.triangles, mesh.normals, mesh.tangents, mesh.colors, mesh.uv_sets, nullptr};
    if (mesh.normals.empty()) {
        const auto unshare = [&](auto& values) {
            const auto shared = std::exchange(values, {});
            for (std::size_t corner = 0; !shared.empty() && corner < 3 * mesh.triangles.size(); ++corner)
                values.push_back(shared[mesh.triangles[corner / 3][static_cast<int>(corner % 3)]]);
        };
        std::apply([&](auto&... all) { (unshare(all), ...); },
                   std::tie(copy.positions, copy.tangents, copy.colors, copy.uv_sets[0], copy.uv_sets[1]));
        for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
            copy.triangles[i] = 3 * i + glm::uvec3(0, 1, 2);
            copy.normals.insert(copy.normals.end(), 3, unit_or_none(area_of_face(mesh, mesh.triangles[i])));
        }
    }
    const glm::dmat3 inverse = glm::inverse(transform);
    for (glm::vec3& position : copy.positions) position = transform * glm::dvec3(position);
    for (glm::vec3& normal : copy.normals) normal = unit_or_none(glm::dvec3(normal) * inverse);
    for (glm::vec4& tangent : copy.tangents) tangent = {unit_or_none(transform * glm::dvec3(tangent)), tangent.w};
    return copy;
}

}  // namespace ibl
