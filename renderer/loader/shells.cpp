#include "loader/shells.hpp"

#include <cmath>
#include <numbers>

#include "model/topology.hpp"

namespace ibl::loader {
namespace {

/// Gives one number to the vertices in one place. The two sides of a seam often differ by rounding.
class Welds {
public:
    explicit Welds(const Assembly& assembly) : assembly_(assembly) {
        Bounds whole;
        for (const Mesh* mesh : assembly.meshes()) {
            starts_.push_back(starts_.back() + mesh->positions.size());
            for (const glm::vec3& position : mesh->positions) whole.grow(glm::dvec3(position));
        }
        const double per_cell = std::ldexp(1, 20 - std::ilogb(whole.diagonal()));
        std::vector<std::uint64_t> keys;
        keys.reserve(size());
        for (const Mesh* mesh : assembly.meshes()) {
            for (const glm::vec3& position : mesh->positions)
                keys.push_back(point_key(glm::vec3(glm::floor(glm::dvec3(position) * per_cell + 0.5))));
        }
        numbers_.reserve(size());
        std::vector<std::uint32_t> slots(std::bit_ceil(size() + size() / 2 + 1));  // vertices, from 1
        for (std::uint32_t vertex = 0; vertex < keys.size(); ++vertex) {
            std::size_t slot = keys[vertex] & (slots.size() - 1);
            while (slots[slot] != 0 && keys[slots[slot] - 1] != keys[vertex]) slot = (slot + 1) & (slots.size() - 1);
            if (slots[slot] == 0) slots[slot] = vertex + 1;
            numbers_.push_back(slots[slot] - 1);
        }
    }

    std::size_t size() const { return starts_.back(); }

    glm::uvec3 of(std::uint32_t triangle) const {
        const std::size_t part = assembly_.part_of(triangle);
        const glm::uvec3 own = assembly_.meshes()[part]->triangles[triangle - assembly_.first_triangle(part)];
        return {numbers_[starts_[part] + own.x], numbers_[starts_[part] + own.y], numbers_[starts_[part] + own.z]};
    }

    std::array<std::uint64_t, 3> edges_of(std::uint32_t triangle) const {
        const glm::uvec3 corners = of(triangle) + 1U;
        const std::array keys{scrambled(corners.x), scrambled(corners.y), scrambled(corners.z)};
        return {edge_key(keys[0], keys[1]), edge_key(keys[1], keys[2]), edge_key(keys[2], keys[0])};
    }

private:
    const Assembly& assembly_;
    std::vector<std::size_t> starts_{0};
    std::vector<std::uint32_t> numbers_;
};

std::vector<Shell> connected_shells(const Assembly& assembly, const Welds& welds) {
    DisjointSets sets(welds.size());
    for (std::uint32_t triangle = 0; triangle < assembly.triangles(); ++triangle) {
        const glm::uvec3 corners = welds.of(triangle);
        sets.join(corners.x, corners.y);
        sets.join(corners.x, corners.z);
    }
    std::vector<Shell> shells;
    std::vector<std::uint32_t> numbers(welds.size());  // of the shells, from 1
    for (std::uint32_t triangle = 0; triangle < assembly.triangles(); ++triangle) {
        std::uint32_t& number = numbers[sets.find(welds.of(triangle).x)];
        if (number == 0) {
            shells.emplace_back();
            number = static_cast<std::uint32_t>(shells.size());
        }
        shells[number - 1].triangles.push_back(triangle);
    }
    return shells;
}

/// Only a shell that is closed but for its winding is made to agree with the greater part of itself.
void find_odd_triangles(Shell& shell, const Welds& welds, std::vector<bool>& is_against_rest) {
    std::uint64_t rim = 0;
    std::uint64_t lone_edges = 0;
    for (const std::uint32_t triangle : shell.triangles) {
        for (const std::uint64_t key : welds.edges_of(triangle)) {
            rim += key;
            lone_edges ^= undirected_key(key);
        }
    }
    if (rim == 0 || lone_edges != 0) return;
    std::vector<FaceEdge> edges;
    for (std::uint32_t i = 0; i < shell.triangles.size(); ++i) {
        for (const std::uint64_t key : welds.edges_of(shell.triangles[i])) edges.push_back({key, i});
    }
    std::vector<bool> is_odd = faces_wound_otherwise(std::move(edges), shell.triangles.size());
    if (2 * std::count(is_odd.begin(), is_odd.end(), true) > std::ssize(is_odd)) is_odd.flip();
    for (std::size_t i = 0; i < is_odd.size(); ++i) {
        is_against_rest[shell.triangles[i]] = is_odd[i];
        shell.is_mixed = shell.is_mixed || is_odd[i];
    }
}

void measure_shell(Shell& shell, const Assembly& assembly, const std::vector<bool>& is_against_rest) {
    const glm::dvec3 origin = assembly.corners(shell.triangles.front())[0];
    glm::dvec3 opening(0);
    double area = 0;
    double volume = 0;
    double area_against_normals = 0;
    for (const std::uint32_t triangle : shell.triangles) {
        const std::size_t part = assembly.part_of(triangle);
        const Mesh& mesh = *assembly.meshes()[part];
        const glm::uvec3 own = mesh.triangles[triangle - assembly.first_triangle(part)];
        const std::array<glm::dvec3, 3> corners{mesh.positions[own.x], mesh.positions[own.y], mesh.positions[own.z]};
        const glm::dvec3 face =
            glm::cross(corners[1] - corners[0], corners[2] - corners[0]) * (is_against_rest[triangle] ? -0.5 : 0.5);
        for (const glm::dvec3& corner : corners) shell.bounds.grow(corner);
        opening += face;
        area += glm::length(face);
        volume += glm::dot(face, corners[0] - origin) / 3;
        if (!mesh.normals.empty() &&
            glm::dot(face, glm::dvec3(mesh.normals[own.x] + mesh.normals[own.y] + mesh.normals[own.z])) < 0)
            area_against_normals += glm::length(face);
    }
    // The volume's sign must not depend on the point that it was measured from.
    shell.is_closed = glm::length(opening) < 0.02 * area &&
                      std::abs(volume) > (glm::length(opening) / 3 + 1e-7 * area) * shell.bounds.diagonal();
    shell.faces_inwards = shell.is_closed && volume < 0;
    shell.is_against_normals = area_against_normals > 0.75 * area;
}

}  // namespace

Shells find_shells(const Assembly& assembly) {
    const Welds welds(assembly);
    Shells shells{connected_shells(assembly, welds), std::vector<bool>(assembly.triangles())};
    for (Shell& shell : shells.list) {
        find_odd_triangles(shell, welds, shells.is_against_rest);
        measure_shell(shell, assembly, shells.is_against_rest);
    }
    return shells;
}

double winding_number(const Assembly& assembly, const Shells& shells, const Shell& shell, const glm::dvec3& point) {
    double sum = 0;
    for (const std::uint32_t triangle : shell.triangles) {
        const double angle = solid_angle(assembly.corners(triangle), point);
        sum += shells.is_against_rest[triangle] ? -angle : angle;
    }
    return sum / (4 * std::numbers::pi);
}

}  // namespace ibl::loader
