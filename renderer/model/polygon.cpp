#include "model/polygon.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include "ibl/error.hpp"

namespace ibl {
namespace {

/// A polygon seen from its front, as a ring from which corners are cut.
class Outline {
public:
    Outline(std::span<const std::uint32_t> corners, std::span<const glm::vec3> positions, const glm::dvec3& normal) {
        const glm::dvec3 size = glm::abs(normal);
        const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
        const double mirror = normal[axis] < 0 ? -1 : 1;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const glm::vec3& position = positions[corners[i]];
            ring_.push_back({.point = {mirror * position[(axis + 1) % 3], position[(axis + 2) % 3]},
                             .previous = (i + corners.size() - 1) % corners.size(),
                             .next = (i + 1) % corners.size()});
        }
    }

    std::size_t previous(std::size_t corner) const { return ring_[corner].previous; }
    std::size_t next(std::size_t corner) const { return ring_[corner].next; }

    /// An ear does not turn right, and has no other corner in it (Meisters, 1975).
    bool is_ear(std::size_t corner) const {
        const glm::dvec2 a = ring_[previous(corner)].point;
        const glm::dvec2 b = ring_[corner].point;
        const glm::dvec2 c = ring_[next(corner)].point;
        if (turn(a, b, c) <= 0) return turn(a, b, c) == 0;
        for (std::size_t other = next(next(corner)); other != previous(corner); other = next(other)) {
            const glm::dvec2 p = ring_[other].point;
            if (p == a || p == b || p == c) continue;  // a bridge to a hole passes its ends twice
            if (turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0) return false;
        }
        return true;
    }

    void cut(std::size_t corner) {
        ring_[previous(corner)].next = next(corner);
        ring_[next(corner)].previous = previous(corner);
    }

private:
    struct Link {
        glm::dvec2 point;
        std::size_t previous;
        std::size_t next;
    };

    static double turn(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
        return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    }

    std::vector<Link> ring_;
};

bool fan_covers(std::span<const std::uint32_t> corners, std::span<const glm::vec3> positions,
                const glm::dvec3& normal) {
    for (std::size_t i = 2; i < corners.size(); ++i) {
        const std::array blade{corners[0], corners[i - 1], corners[i]};
        if (glm::dot(polygon_normal(blade, positions), normal) < 0) return false;
    }
    return true;
}

void clip_ears(Mesh& mesh, std::span<const std::uint32_t> corners, const glm::dvec3& normal, const std::string& file) {
    constexpr std::size_t most_comparisons = 1'000'000'000;
    Outline outline(corners, mesh.positions, normal);
    std::size_t comparisons = 0;
    std::size_t misses = 0;
    for (std::size_t corner = 0, left = corners.size(); left >= 3; corner = outline.next(corner)) {
        comparisons += left;
        if (comparisons > most_comparisons) {
            throw InputError(fmt::format("{}: a concave face of {} corners is too intricate; export it as triangles",
                                         file, corners.size()));
        }
        // An outline that crosses itself may have no ear, so after a whole lap any corner will do.
        if (!outline.is_ear(corner) && ++misses < left) continue;
        mesh.triangles.emplace_back(corners[outline.previous(corner)], corners[corner], corners[outline.next(corner)]);
        outline.cut(corner);
        misses = 0;
        --left;
    }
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
        const glm::dvec3 normal = polygon_normal(corners, mesh.positions);
        if (!fan_covers(corners, mesh.positions, normal)) {
            clip_ears(mesh, corners, normal, file);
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
