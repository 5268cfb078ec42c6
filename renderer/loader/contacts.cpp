#include "loader/contacts.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <glm/matrix.hpp>

#include "core/hash.hpp"
#include "loader/assembly.hpp"
#include "loader/facets.hpp"

namespace ibl::loader {
namespace {

Bounds bounds_of_mesh(const std::shared_ptr<const Mesh>& mesh) {
    static Memo<const Mesh*, Bounds> measured;
    return *measured.get(mesh.get(), {mesh}, [&] {
        Bounds bounds;
        for (const glm::vec3& position : mesh->positions) bounds.grow(glm::dvec3(position));
        return bounds;
    });
}

/// For two triangles in one plane.
bool covers_centre_of(const Corners& one, const Corners& other) {
    const glm::dvec3 centre = (other[0] + other[1] + other[2]) / 3.0;
    const glm::dvec3 normal = glm::cross(one[1] - one[0], one[2] - one[0]);
    const auto is_inside = [&](int edge) {
        return glm::dot(glm::cross(one[(edge + 1) % 3] - one[edge], centre - one[edge]), normal) >= 0;
    };
    return is_inside(0) && is_inside(1) && is_inside(2);
}

struct Contact {
    glm::dvec3 normal;  ///< of the other surface
    double rounding;
};

/// Moves the vertices in a facet's plane along its normal, in the mesh's own axes.
struct Shift {
    std::size_t facet;
    double distance;

    auto operator<=>(const Shift&) const = default;
};

class ContactSearch {
public:
    explicit ContactSearch(const Scene& scene) : scene_(scene) {
        for (const MeshInstance& use : scene.instances)
            bounds_.push_back(bounds_of_mesh(scene.meshes[use.mesh]).moved_by(scene.transforms[use.transform]));
    }

    std::vector<Shift> shifts_of(std::size_t glass, std::span<const Facet> facets) {
        const MeshInstance& use = scene_.instances[glass];
        const glm::dmat4& transform = scene_.transforms[use.transform];
        const std::vector<std::size_t> near = facets.empty() ? std::vector<std::size_t>() : neighbours_of(glass);
        std::vector<Shift> shifts;
        for (std::size_t i = 0; i < facets.size(); ++i) {
            const Facet placed = facets[i].moved_by(transform);
            std::optional<Contact> contact = contact_with_planes(glass, placed);
            for (std::size_t n = 0; !contact && n < near.size(); ++n)
                contact = contact_with_mesh(glass, placed, near[n]);
            if (!contact) continue;
            const double stretch = glm::dot(glm::dmat3(transform) * facets[i].normal, placed.normal);
            const double gap =
                limited(std::max(0x1p-15 * bounds_[glass].diagonal(), 4 * contact->rounding) / stretch, use, facets[i]);
            // A volume shrinks, and a thin wall moves to the front of the other surface.
            const bool is_forwards =
                !bounds_a_volume(scene_.materials[use.material]) && glm::dot(contact->normal, placed.normal) > 0;
            shifts.push_back({i, std::ldexp(is_forwards ? 1 : -1, std::ilogb(gap))});
        }
        return shifts;
    }

private:
    /// So that a thin pane keeps its thickness.
    double limited(double gap, const MeshInstance& use, const Facet& facet) const {
        const Bounds own = bounds_of_mesh(scene_.meshes[use.mesh]);
        const double thickness = glm::dot(own.high - own.low, glm::abs(facet.normal));
        return thickness > rounding_within(own) ? std::min(gap, thickness / 100) : gap;
    }

    /// Volumes with priorities are meant to touch.
    bool may_touch(std::size_t glass, const Object& other) const {
        return scene_.materials[scene_.instances[glass].material].number("priority") > 0 &&
               scene_.materials[other.material].number("priority") > 0;
    }

    bool spend(std::size_t steps) {
        if (steps > steps_left_) return false;
        steps_left_ -= steps;
        return true;
    }

    std::vector<std::size_t> neighbours_of(std::size_t glass) {
        std::vector<std::size_t> near;
        if (!spend(bounds_.size())) return near;
        const double tolerance = rounding_within(bounds_[glass]);
        for (std::size_t other = 0; other < bounds_.size(); ++other) {
            if (other != glass && bounds_[glass].gap_to(bounds_[other]) <= tolerance &&
                !may_touch(glass, scene_.instances[other]))
                near.push_back(other);
        }
        return near;
    }

    std::optional<Contact> contact_with_planes(std::size_t glass, const Facet& facet) const {
        const double tolerance = rounding_within(bounds_[glass]);
        for (const Plane& plane : scene_.planes) {
            const Facet flat = Facet{plane.normal, {{plane.point}}}.moved_by(scene_.transforms[plane.transform]);
            if (flat.holds(facet.triangles.front(), tolerance) && !may_touch(glass, plane))
                return Contact{flat.normal, tolerance};
        }
        return std::nullopt;
    }

    std::optional<Contact> contact_with_mesh(std::size_t glass, const Facet& facet, std::size_t other) {
        const double tolerance = rounding_within(bounds_[glass]);
        const Bounds& bounds = bounds_[other];
        if (std::abs(facet.height_of(bounds.center())) >
            glm::dot(bounds.high - bounds.low, glm::abs(facet.normal)) / 2 + tolerance)
            return std::nullopt;
        const Mesh& mesh = *scene_.meshes[scene_.instances[other].mesh];
        if (!spend(mesh.triangles.size())) return std::nullopt;
        const glm::dmat4& transform = scene_.transforms[scene_.instances[other].transform];
        const Facet there = facet.moved_by(glm::inverse(transform));
        const double stretch = glm::dot(glm::dmat3(transform) * there.normal, facet.normal);
        for (const glm::uvec3& triangle : mesh.triangles) {
            const Corners corners = corners_of(mesh, triangle);
            if (!there.holds(corners, tolerance / stretch)) continue;
            const auto overlaps = [&](const Corners& own) {
                return covers_centre_of(own, corners) || covers_centre_of(corners, own);
            };
            if (std::ranges::none_of(there.triangles, overlaps)) continue;
            const double side = glm::dot(glm::cross(corners[1] - corners[0], corners[2] - corners[0]), there.normal);
            return Contact{side > 0 ? facet.normal : -facet.normal, std::max(tolerance, rounding_within(bounds) / 2)};
        }
        return std::nullopt;
    }

    const Scene& scene_;
    std::vector<Bounds> bounds_;        ///< of each instance
    std::size_t steps_left_ = 1 << 26;  ///< bounds the time for a crowd of glasses; after that, only planes are found
};

std::uint32_t add_shifted_mesh(Scene& scene, std::uint32_t index, std::span<const Facet> facets,
                               std::span<const Shift> shifts) {
    static WeakMemo<std::pair<const Mesh*, std::uint64_t>, Mesh> made;
    const std::shared_ptr<const Mesh> old = scene.meshes[index];
    scene.meshes.push_back(made.get({old.get(), Hasher().add_values(shifts).value()}, {old}, [&] {
        const double tolerance = rounding_within(bounds_of_mesh(old));
        Mesh mesh = *old;
        mesh.outer_points = nullptr;
        for (const auto& [facet, distance] : shifts) {
            for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
                if (std::abs(facets[facet].height_of(old->positions[i])) <= tolerance)
                    mesh.positions[i] += facets[facet].normal * distance;
            }
        }
        return std::make_shared<const Mesh>(std::move(mesh));
    }));
    return static_cast<std::uint32_t>(scene.meshes.size() - 1);
}

}  // namespace

void part_glass_from_contacts(Scene& scene) {
    static Memo<const Mesh*, std::vector<Facet>> surveyed;
    const auto is_glass = [&](const MeshInstance& use) { return is_clear(scene.materials[use.material]); };
    if (std::ranges::none_of(scene.instances, is_glass)) return;
    ContactSearch search(scene);
    std::map<std::pair<std::uint32_t, std::vector<Shift>>, std::uint32_t> shifted;
    for (std::size_t i = 0; i < scene.instances.size(); ++i) {
        MeshInstance& use = scene.instances[i];
        if (!is_glass(use)) continue;
        const std::shared_ptr<const Mesh> mesh = scene.meshes[use.mesh];
        const auto facets =
            surveyed.get(mesh.get(), {mesh}, [&] { return find_facets(*mesh, rounding_within(bounds_of_mesh(mesh))); });
        const std::vector<Shift> shifts = search.shifts_of(i, *facets);
        if (shifts.empty()) continue;
        const auto [known, is_new] = shifted.try_emplace({use.mesh, shifts});
        if (is_new) known->second = add_shifted_mesh(scene, use.mesh, *facets, shifts);
        scene.parted_meshes[known->second] = use.mesh;
        use.mesh = known->second;
    }
}

}  // namespace ibl::loader
