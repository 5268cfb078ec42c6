#include "model/polygon.hpp"

#include <cmath>

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include "ibl/error.hpp"
#include "model/ear_clipping.hpp"

namespace ibl {
namespace {

std::vector<glm::dvec2> seen_from_front(std::span<const std::uint32_t> corners, std::span<const glm::vec3> positions,
                                        const glm::dvec3& normal) {
    const glm::dvec3 size = glm::abs(normal);
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    const double mirror = normal[axis] < 0 ? -1 : 1;
    std::vector<glm::dvec2> outline;
    outline.reserve(corners.size());
    for (const std::uint32_t corner : corners)
        outline.emplace_back(mirror * positions[corner][(axis + 1) % 3], positions[corner][(axis + 2) % 3]);
    return outline;
}

bool fan_covers(std::span<const std::uint32_t> corners, std::span<const glm::vec3> positions,
                const glm::dvec3& normal) {
    for (std::size_t i = 2; i < corners.size(); ++i) {
        const std::array blade{corners[0], corners[i - 1], corners[i]};
        if (glm::dot(polygon_normal(blade, positions), normal) < 0) return false;
    }
    return true;
}

void add_concave_polygon(Mesh& mesh, std::span<const std::uint32_t> corners, const glm::dvec3& normal,
                         const std::string& file) {
    const auto ears = clip_ears(seen_from_front(corners, mesh.positions, normal));
    if (!ears) {
        throw InputError(fmt::format("{}: a concave face of {} corners is too intricate; export it as triangles", file,
                                     corners.size()));
    }
    for (const glm::uvec3& ear : *ears) mesh.triangles.emplace_back(corners[ear.x], corners[ear.y], corners[ear.z]);
}

}  // namespace

glm::dvec3 polygon_normal(std::span<const std::uint32_t> corners, std::span<const glm::vec3> positions) {
    const auto spoke = [&](std::size_t i) {
        return glm::dvec3(positions[corners[i]]) - glm::dvec3(positions[corners[0]]);
    };
    glm::dvec3 normal(0);
    for (std::size_t i = 2; i < corners.size(); ++i) normal += glm::cross(spoke(i - 1), spoke(i));
    return normal;
}

void add_polygon(Mesh& mesh, std::span<const std::uint32_t> corners, const std::string& file) {
    if (corners.size() > 3) {
        mesh.continues_polygon.resize(mesh.triangles.size());
        mesh.continues_polygon.push_back(false);
        mesh.continues_polygon.resize(mesh.triangles.size() + corners.size() - 2, true);
        const glm::dvec3 normal = polygon_normal(corners, mesh.positions);
        // A position that is not finite is refused later, and cannot be sorted.
        if (std::isfinite(normal.x + normal.y + normal.z) && !fan_covers(corners, mesh.positions, normal)) {
            add_concave_polygon(mesh, corners, normal, file);
            mesh.continues_polygon.resize(mesh.triangles.size());
            return;
        }
    }
    for (std::size_t i = 2; i < corners.size(); ++i)
        mesh.triangles.emplace_back(corners[0], corners[i - 1], corners[i]);
}

Material plain_material(bool vertex_colors) {
    return vertex_colors ? Material().set("vertex_colors", 1).set("color", 1) : Material();
}

}  // namespace ibl
