#include "relief/tessellation.hpp"

#include <cmath>
#include <numbers>
#include <unordered_map>
#include <utility>

#include <glm/geometric.hpp>

#include "model/topology.hpp"

namespace ibl {
namespace {

std::uint64_t key_of_edge(const glm::vec3& from, const glm::vec3& to) {
    return undirected_key(edge_key(point_key(from), point_key(to)));
}

/// The corner at which the edge starts that is to be halved next, or -1.
int edge_to_halve(const std::array<glm::vec3, 3>& corners, const Fineness& fineness) {
    int chosen = -1;
    float longest = 0;
    for (int i = 0; i < 3; ++i) {
        const float length = glm::distance(corners[i], corners[(i + 1) % 3]);
        if (length <= longest || !fineness.halves(corners[i], corners[(i + 1) % 3])) continue;
        chosen = i;
        longest = length;
    }
    return chosen;
}

template <class Corner, class Place, class Halve, class Keep>
void bisect(const std::array<Corner, 3>& triangle, const Fineness& fineness, const Place& place, const Halve& halve,
            const Keep& keep) {
    for (std::vector<std::array<Corner, 3>> open{triangle}; !open.empty();) {
        const std::array<Corner, 3> corners = open.back();
        open.pop_back();
        const int edge = edge_to_halve({place(corners[0]), place(corners[1]), place(corners[2])}, fineness);
        if (edge < 0) {
            if (!keep(corners)) return;
            continue;
        }
        const Corner middle = halve(corners[edge], corners[(edge + 1) % 3]);
        open.push_back({corners[edge], middle, corners[(edge + 2) % 3]});
        open.push_back({middle, corners[(edge + 1) % 3], corners[(edge + 2) % 3]});
    }
}

}  // namespace

bool Fineness::halves(const glm::vec3& from, const glm::vec3& to) const {
    const glm::vec3 middle = 0.5F * (from + to);
    const float least_for_floats = 1e-5F * glm::length(middle);
    return glm::distance(from, to) > std::max({length, by_distance * glm::distance(middle, eye), least_for_floats});
}

void pin_edges(const Mesh& mesh, Pinned& pinned) {
    for (const glm::uvec3& corners : mesh.triangles) {
        for (int i = 0; i < 3; ++i) {
            const glm::vec3& from = mesh.positions[corners[i]];
            pinned.insert({point_key(from), key_of_edge(from, mesh.positions[corners[(i + 1) % 3]])});
        }
    }
}

std::int64_t triangles_when_cut(const Mesh& mesh, const Fineness& fineness, std::int64_t enough) {
    std::int64_t count = 0;
    for (const glm::uvec3& corners : mesh.triangles) {
        if (count > enough) break;
        bisect(
            std::array{mesh.positions[corners.x], mesh.positions[corners.y], mesh.positions[corners.z]}, fineness,
            std::identity(), [](const glm::vec3& from, const glm::vec3& to) { return 0.5F * (from + to); },
            [&](const auto& /*corners*/) { return ++count <= enough; });
    }
    return count;
}

void tessellate(Mesh& mesh, const Fineness& fineness, Pinned& pinned) {
    std::unordered_map<std::uint64_t, std::uint32_t> middles;  // of edges that have been halved from one side only
    const auto halve = [&](std::uint32_t from, std::uint32_t to) {
        const auto [entry, is_new] =
            middles.try_emplace(std::uint64_t{std::min(from, to)} << 32 | std::max(from, to), mesh.positions.size());
        const std::uint32_t middle = entry->second;
        if (!is_new) {
            middles.erase(entry);
            return middle;
        }
        const auto add_mean = [&](auto&... values) {
            ((values.empty() ? void() : values.push_back(0.5F * (values[from] + values[to]))), ...);
        };
        add_mean(mesh.positions, mesh.normals, mesh.tangents, mesh.colors, mesh.uv_sets[0], mesh.uv_sets[1]);
        const auto& points = mesh.positions;
        if (!pinned.empty() && pinned.contains(key_of_edge(points[from], points[to])))
            pinned.insert({point_key(points[middle]), key_of_edge(points[from], points[middle]),
                           key_of_edge(points[middle], points[to])});
        return middle;
    };
    for (const glm::uvec3& coarse : std::exchange(mesh.triangles, {})) {
        bisect(
            std::array{coarse.x, coarse.y, coarse.z}, fineness,
            [&](std::uint32_t vertex) { return mesh.positions[vertex]; }, halve,
            [&](const std::array<std::uint32_t, 3>& corners) {
                mesh.triangles.emplace_back(corners[0], corners[1], corners[2]);
                return true;
            });
    }
}

Mesh sphere_mesh(int columns) {
    const int rows = columns / 2;
    Mesh mesh;
    for (int row = 0; row <= rows; ++row) {
        const double down = std::numbers::pi * row / rows;
        const double ring = row == rows ? 0 : std::sin(down);
        for (int column = 0; column <= columns; ++column) {
            const double round = 2 * std::numbers::pi * (column % columns) / columns;
            mesh.positions.emplace_back(-ring * std::sin(round), std::cos(down), -ring * std::cos(round));
            mesh.uv_sets[0].emplace_back(static_cast<double>(column) / columns, static_cast<double>(row) / rows);
            if (row == rows || column == columns) continue;
            const int own = row * (columns + 1) + column;
            const int below = own + columns + 1;
            if (row > 0) mesh.triangles.emplace_back(own, below, own + 1);
            if (row < rows - 1) mesh.triangles.emplace_back(own + 1, below, below + 1);
        }
    }
    mesh.normals = mesh.positions;
    return mesh;
}

}  // namespace ibl
