#include "prepare/enclosures.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include <glm/matrix.hpp>

#include "model/topology.hpp"
#include "scene/material_traits.hpp"

namespace ibl {
namespace {

class EnclosureSearch {
public:
    EnclosureSearch(const glm::dvec3& point, const Scene& scene) : point_(point), scene_(scene) {}

    void add_spheres(const Geometry& geometry) {
        for (std::size_t shape = 0; shape < geometry.scene_spheres.size(); ++shape) {
            const Sphere& sphere = scene_.spheres[geometry.scene_spheres[shape]];
            if (is_volume(sphere) && glm::distance(in_axes_of(sphere), sphere.center) < sphere.radius)
                add(shape, sphere);
        }
    }

    /// A plane bounds all that is behind it, up to one that faces the other way: two of them make a pane.
    void add_planes(std::size_t first_shape) {
        std::vector<std::pair<std::size_t, glm::dvec4>> planes;  // with the normal, and the point's height
        for (std::size_t i = 0; i < scene_.planes.size(); ++i) {
            const Plane& plane = scene_.planes[i];
            if (!is_volume(plane)) continue;
            const glm::dvec3 normal = plane.normal * glm::inverse(glm::dmat3(transform_of(plane)));
            planes.emplace_back(
                i, glm::dvec4(normal, glm::dot(in_axes_of(plane) - plane.point, plane.normal)) / glm::length(normal));
        }
        std::optional<glm::dvec3> way_out;
        for (const auto& [index, plane] : planes) {
            const glm::dvec3 normal(plane);
            const double depth = -plane.w;
            const auto is_entered_first = [&](const auto& other) {
                return other.second.w > 0 && other.second.w + depth * glm::dot(normal, glm::dvec3(other.second)) < 0;
            };
            if (depth <= 0 || std::ranges::any_of(planes, is_entered_first)) continue;
            if (glm::dot(normal, way_out.value_or(normal)) <= 0) continue;
            way_out = normal;
            add(first_shape + index, scene_.planes[index]);
        }
    }

    /// By winding numbers, so a mesh need not be quite closed, and several parts of a model may bound one volume.
    void add_meshes(std::size_t first_shape, const MeshTrees& trees) {
        constexpr double inside = 0.75;  // an open sheet has up to a half
        std::map<std::uint32_t, Box> boxes;
        for (const MeshInstance& use : scene_.instances) {
            if (is_volume(use)) boxes[use.id].grow(moved_box(transform_of(use), trees.of_mesh[use.mesh].box));
        }
        std::map<std::uint32_t, std::vector<std::pair<double, std::size_t>>> windings;
        for (std::size_t i = 0; i < scene_.instances.size(); ++i) {
            const MeshInstance& use = scene_.instances[i];
            if (!is_volume(use)) continue;
            const Box& box = boxes[use.id];
            if (glm::clamp(point_, glm::dvec3(box.low), glm::dvec3(box.high)) == point_)
                windings[use.id].emplace_back(winding_of(use), i);
        }
        for (auto& [object, parts] : windings) {
            std::ranges::sort(parts, std::greater());
            double left = 0;
            for (const auto& part : parts) left += part.first;
            for (std::size_t i = 0; i < parts.size() && left > inside; ++i, --left)
                add(first_shape + parts[i].second, scene_.instances[parts[i].second]);
        }
    }

    std::vector<Enclosure> found;

private:
    bool is_volume(const Object& object) const {
        const Material& material = scene_.materials[object.material];
        return bounds_a_volume(material) && (!has_holes(material) || material.number("alpha") >= 0.5F);
    }

    glm::dmat4 transform_of(const Object& object) const { return scene_.posed(scene_.transforms[object.transform]); }
    glm::dvec3 in_axes_of(const Object& object) const {
        return glm::inverse(transform_of(object)) * glm::dvec4(point_, 1);
    }
    void add(std::size_t shape, const Object& object) { found.push_back({shape, &scene_.materials[object.material]}); }

    double winding_of(const MeshInstance& use) const {
        const Mesh& mesh = *scene_.meshes[use.mesh];
        const glm::dvec3 point = in_axes_of(use);
        double sum = 0;
        for (const glm::uvec3& corners : mesh.triangles)
            sum +=
                solid_angle({mesh.positions[corners.x], mesh.positions[corners.y], mesh.positions[corners.z]}, point);
        return sum / (4 * std::numbers::pi);
    }

    glm::dvec3 point_;
    const Scene& scene_;
};

}  // namespace

std::vector<Enclosure> volumes_around(const glm::dvec3& point, const Scene& scene, const Geometry& geometry,
                                      const MeshTrees& trees) {
    if (std::ranges::none_of(scene.materials, bounds_a_volume)) return {};
    EnclosureSearch search(point, scene);
    search.add_spheres(geometry);
    search.add_planes(geometry.scene_spheres.size());
    search.add_meshes(geometry.first_instance(), trees);
    return std::move(search.found);
}

double index_within(std::span<const Enclosure> volumes) {
    // Without a priority, an `ior` is relative to what is outside. Of those with one, only the highest holds.
    double relative = 1;
    std::pair<float, double> holder{0, 1};
    for (const auto& [shape, material] : volumes) {
        const double ior = material->number("ior") > 0 ? material->number("ior") : 1;
        if (material->number("priority") == 0) {
            relative *= ior;
        } else {
            holder = std::max(holder, {material->number("priority"), ior});
        }
    }
    return relative * holder.second;
}

}  // namespace ibl
