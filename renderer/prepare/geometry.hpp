#pragma once

#include <cstdint>

#include "prepare/meshes.hpp"
#include "scene/scene.hpp"

namespace ibl {

struct Geometry {
    glm::dvec3 origin{0};  ///< the point of the scene that positions here are taken from
    kernel::ShapeIndex index{};
    BulkVector<kernel::Cluster> clusters;
    BulkVector<glm::vec4> spheres;
    BulkVector<kernel::Placement> ellipsoids;
    BulkVector<kernel::Ground> grounds;
    PreparedMeshes meshes;
    BulkVector<kernel::BvhNode> nodes;
    BulkVector<std::uint32_t> shape_materials;  ///< for each shape, in the order of `index`
    BulkVector<std::uint32_t> shape_ids;        ///< likewise

    int first_ground() const { return index.spheres + index.ellipsoids; }
    int first_instance() const { return first_ground() + index.grounds; }
};

Geometry prepare_geometry(const Scene& scene, const glm::dvec3& origin, const PointMover& move_points);

}  // namespace ibl
