#include "loader/facets.hpp"

#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>

namespace ibl::loader {
namespace {

glm::dvec3 twice_the_area(const Corners& corners) {
    return glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
}

}  // namespace

bool Facet::holds(const Corners& corners, double tolerance) const {
    return std::ranges::all_of(corners,
                               [&](const glm::dvec3& corner) { return std::abs(height_of(corner)) <= tolerance; });
}

Facet Facet::moved_by(const glm::dmat4& transform) const {
    Facet moved{glm::normalize(normal * glm::inverse(glm::dmat3(transform))), triangles};
    for (Corners& corners : moved.triangles) {
        for (glm::dvec3& corner : corners) corner = transform * glm::dvec4(corner, 1);
    }
    return moved;
}

Corners corners_of(const Mesh& mesh, const glm::uvec3& triangle) {
    return {mesh.positions[triangle.x], mesh.positions[triangle.y], mesh.positions[triangle.z]};
}

double rounding_within(const Bounds& bounds) {
    return 0x1p-20 * std::max({glm::length(bounds.low), glm::length(bounds.high), bounds.diagonal()});
}

std::vector<Facet> find_facets(const Mesh& mesh, double tolerance) {
    constexpr int samples = 512;
    constexpr std::size_t most_triangles = 16;
    double area = 0;
    for (const glm::uvec3& triangle : mesh.triangles) area += glm::length(twice_the_area(corners_of(mesh, triangle)));

    // Triangles are picked at even steps of area. A facet is a plane that is picked more than once.
    std::vector<std::pair<Facet, int>> picked;
    double passed = 0;
    for (const glm::uvec3& triangle : mesh.triangles) {
        const Corners corners = corners_of(mesh, triangle);
        const glm::dvec3 across = twice_the_area(corners);
        const auto before = static_cast<int>(passed);
        passed += area > 0 ? glm::length(across) / area * samples : 0;
        const int picks = static_cast<int>(passed) - before;
        if (picks == 0) continue;
        auto own = std::ranges::find_if(picked, [&](const auto& one) {
            return glm::dot(one.first.normal, across) > 0 && one.first.holds(corners, tolerance);
        });
        if (own == picked.end()) own = picked.insert(own, {{glm::normalize(across), {}}, 0});
        if (own->first.triangles.size() < most_triangles) own->first.triangles.push_back(corners);
        own->second += picks;
    }
    std::vector<Facet> facets;
    for (auto& [facet, picks] : picked) {
        if (picks > 1) facets.push_back(std::move(facet));
    }
    return facets;
}

}  // namespace ibl::loader
