#include "prepare/volumes.hpp"

#include <algorithm>
#include <limits>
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

bool needs_a_rank(const Material& material) {
    return bounds_a_volume(material) &&
           (material.number("priority") > 0 || material.number("attenuation_distance") > 0 || has_dispersion(material));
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
    const auto add = [&](const Object& object, const auto& box_size) {
        if (const Material& material = scene.materials[object.material]; needs_a_rank(material)) {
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
        if (shape.priority == 0) rank |= kernel::RANK_NO_PRIORITY;
        volumes.list.push_back({static_cast<int>(object.material), static_cast<int>(object.id)});
    }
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
