#include "prepare/volumes.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <tuple>
#include <vector>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "prepare/enclosures.hpp"
#include "scene/material_traits.hpp"

namespace ibl {
namespace {

struct VolumeShape {
    float priority = 0;
    float box_size = 0;  ///< a float, so that doubles which differ only by rounding are equal
    const Object* object = nullptr;
    std::size_t shape = 0;

    auto order() const { return std::tuple(-priority, box_size, object->id, shape); }
};

bool has_dispersion(const Material& material) { return material.number("dispersion") > 0; }

/// Clear glass is watched too where it may have to keep a fog out.
bool needs_a_rank(const Material& material, bool any_scatters) {
    return bounds_a_volume(material) && (any_scatters || material.number("priority") > 0 ||
                                         material.number("attenuation_distance") > 0 || has_dispersion(material));
}

double box_size_of(const Sphere& sphere, const glm::dmat3& rows) {
    double size = 1;
    for (int axis = 0; axis < 3; ++axis) size *= 2 * sphere.radius * glm::length(rows[axis]);
    return size;
}

double box_size_of(const Box& box, const glm::dmat3& rows) {
    double size = 1;
    for (int axis = 0; axis < 3; ++axis)
        size *= glm::dot(glm::abs(rows[axis]), glm::dvec3(box.high) - glm::dvec3(box.low));
    return size;
}

/// The boxes leave a turntable's pose out, so that no rank changes from frame to frame.
std::vector<VolumeShape> find_volume_shapes(const Scene& scene, const Geometry& geometry, const MeshTrees& trees) {
    constexpr double endless = std::numeric_limits<float>::max();
    std::vector<VolumeShape> found;
    std::size_t shape = 0;
    const bool any_scatters = std::ranges::any_of(scene.materials, scatters_inside);
    const auto add = [&](const Object& object, const auto& box_size) {
        if (const Material& material = scene.materials[object.material]; needs_a_rank(material, any_scatters)) {
            const double size = box_size(glm::transpose(glm::dmat3(scene.transforms[object.transform])));
            found.push_back({material.number("priority"), static_cast<float>(std::min(size, endless)), &object, shape});
        }
        ++shape;
    };
    for (const std::uint32_t index : geometry.scene_spheres)
        add(scene.spheres[index], [&](const glm::dmat3& rows) { return box_size_of(scene.spheres[index], rows); });
    for (const Plane& plane : scene.planes) add(plane, [&](const glm::dmat3& /*rows*/) { return endless; });
    for (const MeshInstance& use : scene.instances)
        add(use, [&](const glm::dmat3& rows) { return box_size_of(trees.of_mesh[use.mesh].box, rows); });
    return found;
}

/// A point of each. One that is left out is still found by chance, so a few hundred of those that glow will do.
std::vector<glm::dvec3> places_of_lamps(const Scene& scene) {
    std::vector<glm::dvec3> places;
    const auto add = [&](const Object& object, const glm::dvec3& point) {
        if (emits(scene.materials[object.material]) && places.size() < 256)
            places.emplace_back(scene.posed(scene.transforms[object.transform]) * glm::dvec4(point, 1));
    };
    for (const Sphere& sphere : scene.spheres) add(sphere, sphere.center);
    for (const MeshInstance& use : scene.instances)
        add(use, scene.meshes[use.mesh]->positions[scene.meshes[use.mesh]->triangles.front().x]);
    for (const PunctualLight& light : scene.lights) {
        if (light.type != LightType::directional)
            places.push_back(light.is_in_model ? light.moved_by(scene.posed(glm::dmat4(1))).position : light.position);
    }
    return places;
}

void mark_volumes_with_lamps(const Scene& scene, const Geometry& geometry, const MeshTrees& trees,
                             std::span<const VolumeShape> shapes, BulkVector<int>& ranks) {
    std::set<const Material*> with_lamps;
    for (const glm::dvec3& place : places_of_lamps(scene)) {
        for (const Enclosure& volume : volumes_around(place, scene, geometry, trees))
            with_lamps.insert(volume.material);
    }
    for (const VolumeShape& shape : shapes) {
        if (with_lamps.contains(&scene.materials[shape.object->material]))
            ranks[shape.shape] |= kernel::RANK_LIT_INSIDE;
    }
}

}  // namespace

PreparedVolumes prepare_volumes(const Scene& scene, const Geometry& geometry, const MeshTrees& trees) {
    std::vector<VolumeShape> shapes = find_volume_shapes(scene, geometry, trees);
    std::ranges::sort(shapes, std::greater(), &VolumeShape::order);
    // The first of the list stands for air.
    PreparedVolumes volumes{
        BulkVector<int>(geometry.scene_spheres.size() + scene.planes.size() + scene.instances.size(), 0),
        BulkVector<kernel::Volume>(1, kernel::Volume{})};
    for (const VolumeShape& shape : shapes) {
        const Object& object = *shape.object;
        int& rank = volumes.shape_ranks[shape.shape];
        rank = static_cast<int>(volumes.list.size()) * kernel::RANK_STEP;
        if (has_dispersion(scene.materials[object.material])) rank |= kernel::RANK_DISPERSES;
        if (scatters_inside(scene.materials[object.material])) rank |= kernel::RANK_SCATTERS;
        if (is_bare_volume(scene.materials[object.material])) rank |= kernel::RANK_BARE | kernel::RANK_LIT_INSIDE;
        if (shape.priority == 0) rank |= kernel::RANK_NO_PRIORITY;
        volumes.list.push_back({static_cast<int>(object.material), static_cast<int>(object.id)});
    }
    if (std::ranges::any_of(scene.materials, scatters_inside))
        mark_volumes_with_lamps(scene, geometry, trees, shapes, volumes.shape_ranks);
    return volumes;
}

std::vector<int> ranks_around_camera(const Scene& scene, const Geometry& geometry, const MeshTrees& trees,
                                     const PreparedVolumes& volumes) {
    std::vector<int> ranks;
    if (!volumes.shape_ranks.empty()) {
        for (const Enclosure& volume : volumes_around(scene.camera.position, scene, geometry, trees))
            ranks.push_back(volumes.shape_ranks[volume.shape]);
    }
    std::ranges::sort(ranks, std::greater());
    ranks.resize(kernel::VOLUME_STACK_DEPTH);
    return ranks;
}

}  // namespace ibl
