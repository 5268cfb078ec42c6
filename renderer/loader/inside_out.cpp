#include "loader/inside_out.hpp"

#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>

#include "core/memo.hpp"
#include "loader/shells.hpp"

namespace ibl::loader {
namespace {

/// The parts of an object that bound volumes in one place.
struct Body {
    std::vector<std::uint32_t> uses;
    Assembly assembly;
    std::shared_ptr<const Shells> shells;
    std::uint32_t object;
    glm::dmat4 transform;
    std::vector<bool> turns;  ///< for each shell

    bool is_in_doubt() const {
        return std::ranges::any_of(shells->list, [](const Shell& shell) {
            return shell.faces_inwards || shell.is_against_normals || shell.is_mixed;
        });
    }
};

struct PlacedShell {
    Body* body;
    std::size_t index;
    Bounds bounds;  ///< in the scene's axes

    const Shell& shell() const { return body->shells->list[index]; }
    bool is_turned() const { return body->turns[index]; }
};

glm::dvec3 in_axes_of(const glm::dmat4& transform, const glm::dvec3& point) {
    return glm::inverse(transform) * glm::dvec4(point, 1);
}

/// Says which shells are turned, from the largest down, since a shell goes by the one that it lies in.
class ShellJudge {
public:
    ShellJudge(const Scene& scene, std::vector<Body>& bodies) : scene_(scene) {
        for (Body& body : bodies) {
            for (std::size_t i = 0; i < body.turns.size(); ++i) {
                const Shell& shell = body.shells->list[i];
                shells_.push_back({&body, i, shell.bounds.moved_by(body.transform)});
                if (!shell.is_closed) body.turns[i] = shell.is_against_normals;
            }
        }
        std::ranges::stable_sort(shells_, std::greater(), [](const PlacedShell& one) { return one.bounds.diagonal(); });
        for (const Sphere& sphere : scene.spheres) {
            if (bounds_a_volume(scene.materials[sphere.material])) spheres_.push_back(&sphere);
        }
        std::ranges::stable_sort(spheres_, std::greater(), [&](const Sphere* sphere) {
            return sphere->radius * glm::length(scene.transforms[sphere->transform][0]);
        });
        spheres_.resize(std::min(spheres_.size(), most_containers));
    }

    void judge() {
        for (std::size_t i = 0; i < shells_.size(); ++i) {
            const PlacedShell& placed = shells_[i];
            if (placed.shell().is_closed) placed.body->turns[placed.index] = must_turn(i);
            has_turned_ = has_turned_ || placed.is_turned();
        }
    }

private:
    /// Only the largest volumes are asked whether they hold a shell, which bounds the time for a foam.
    static constexpr std::size_t most_containers = 1024;

    bool must_turn(std::size_t rank) {
        const PlacedShell& placed = shells_[rank];
        const Shell& shell = placed.shell();
        if (!shell.faces_inwards && !shell.is_against_normals && !has_turned_) return false;
        const std::array<glm::dvec3, 3> points = points_on(placed);
        for (std::size_t i = 0; i < std::min(rank, most_containers); ++i) {
            const PlacedShell& outer = shells_[i];
            if (!holds(outer, placed, points)) continue;
            if (outer.body->object != placed.body->object) return shell.is_against_normals;
            // The outermost shell of a file shows whether its normals or its winding are wrong.
            if (outer.shell().is_against_normals) return shell.is_against_normals && outer.is_turned();
            return shell.is_against_normals || outer.is_turned();
        }
        if (is_in_analytic_volume(points[0])) return shell.is_against_normals;
        return shell.faces_inwards && (shell.is_against_normals || !is_within(placed, scene_.camera.position));
    }

    static std::array<glm::dvec3, 3> points_on(const PlacedShell& placed) {
        const std::vector<std::uint32_t>& triangles = placed.shell().triangles;
        std::array<glm::dvec3, 3> points{};
        for (std::size_t i = 0; i < points.size(); ++i) {
            const auto [a, b, c] = placed.body->assembly.corners(triangles[(2 * i + 1) * triangles.size() / 6]);
            points[i] = placed.body->transform * glm::dvec4((a + b + c) / 3.0F, 1);
        }
        return points;
    }

    /// Two points of three decide, since one may be where the shells touch.
    bool holds(const PlacedShell& outer, const PlacedShell& inner, const std::array<glm::dvec3, 3>& points) {
        const double slack = outer.shell().is_closed ? 0.1 * inner.bounds.diagonal() : outer.bounds.diagonal() / 2;
        if (!outer.bounds.widened(slack).holds(inner.bounds)) return false;
        const bool first = is_within(outer, points[0]);
        return first == is_within(outer, points[1]) ? first : is_within(outer, points[2]);
    }

    /// Within an open shell means behind it, as under the surface of a lake.
    bool is_within(const PlacedShell& placed, const glm::dvec3& point) {
        const Shell& shell = placed.shell();
        const Body& body = *placed.body;
        if (shell.is_closed && !placed.bounds.holds({point, point})) return false;
        if (shell.triangles.size() > triangles_left_) return true;
        triangles_left_ -= shell.triangles.size();
        const double winding = winding_number(body.assembly, *body.shells, shell, in_axes_of(body.transform, point));
        return shell.is_closed ? std::abs(winding) > 0.5 : (placed.is_turned() ? -winding : winding) > 0.25;
    }

    bool is_in_analytic_volume(const glm::dvec3& point) const {
        const auto own = [&](const Object& object) { return in_axes_of(scene_.transforms[object.transform], point); };
        const auto is_in = [&](const Sphere* ball) { return glm::distance(own(*ball), ball->center) < ball->radius; };
        const auto is_under = [&](const Plane& plane) {
            return bounds_a_volume(scene_.materials[plane.material]) &&
                   glm::dot(own(plane) - plane.point, plane.normal) < 0;
        };
        return std::ranges::any_of(spheres_, is_in) || std::ranges::any_of(scene_.planes, is_under);
    }

    const Scene& scene_;
    std::vector<PlacedShell> shells_;
    std::vector<const Sphere*> spheres_;
    bool has_turned_ = false;
    std::size_t triangles_left_ = 1 << 21;  ///< to sum winding numbers over; after that, boxes decide
};

/// The index of each part's mesh among the scene's.
std::vector<std::uint32_t> add_turned_meshes(Scene& scene, const Body& body) {
    std::vector<bool> is_turned = body.shells->is_against_rest;
    for (std::size_t i = 0; i < body.turns.size(); ++i) {
        if (!body.turns[i]) continue;
        for (const std::uint32_t triangle : body.shells->list[i].triangles) is_turned[triangle].flip();
    }
    std::vector<std::uint32_t> meshes(body.uses.size());
    for (std::size_t part = 0; part < meshes.size(); ++part) {
        const BulkVector<glm::uvec3>& own = body.assembly.meshes()[part]->triangles;
        BulkVector<glm::uvec3> triangles = own;
        for (std::size_t i = 0; i < own.size(); ++i) {
            if (is_turned[body.assembly.first_triangle(part) + i]) std::swap(triangles[i].x, triangles[i].z);
        }
        meshes[part] = scene.instances[body.uses[part]].mesh;
        if (triangles != own) meshes[part] = add_with_triangles(scene, meshes[part], std::move(triangles));
    }
    return meshes;
}

}  // namespace

void turn_volumes_outwards(Scene& scene) {
    static Memo<std::vector<const Mesh*>, Shells> surveyed;
    const auto is_volume = [&](const MeshInstance& use) { return bounds_a_volume(scene.materials[use.material]); };
    std::vector<Body> bodies;
    for (const auto& uses : parts_in_one_place(scene, is_volume)) {
        const Assembly assembly(scene, uses);
        const auto shells = surveyed.get(assembly.meshes(), assembly.owners(), [&] { return find_shells(assembly); });
        const MeshInstance& first = scene.instances[uses.front()];
        bodies.push_back({uses, assembly, shells, first.id, scene.transforms[first.transform],
                          std::vector<bool>(shells->list.size())});
    }
    if (std::ranges::none_of(bodies, &Body::is_in_doubt)) return;
    ShellJudge(scene, bodies).judge();

    std::map<std::pair<const Shells*, std::vector<bool>>, std::vector<std::uint32_t>> turned;
    for (const Body& body : bodies) {
        if (std::ranges::none_of(body.shells->list, &Shell::is_mixed) &&
            std::find(body.turns.begin(), body.turns.end(), true) == body.turns.end())
            continue;
        std::vector<std::uint32_t>& meshes = turned[{body.shells.get(), body.turns}];
        if (meshes.empty()) meshes = add_turned_meshes(scene, body);
        for (std::size_t part = 0; part < meshes.size(); ++part) scene.instances[body.uses[part]].mesh = meshes[part];
    }
}

}  // namespace ibl::loader
