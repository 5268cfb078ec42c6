#pragma once

#include <cstdint>

#include "prepare/meshes.hpp"
#include "scene/scene.hpp"

namespace ibl {

struct Geometry {
    glm::dvec3 origin{0};  ///< the point of the scene that positions here are taken from
    kernel::ShapeCounts counts{};
    BulkVector<kernel::Cluster> clusters;
    BulkVector<glm::vec4> spheres;
    BulkVector<kernel::Placement> ellipsoids;
    BulkVector<kernel::Ground> grounds;
    PreparedMeshes meshes;
    BulkVector<kernel::BvhNode> nodes;
    BulkVector<std::uint32_t> shape_materials;  ///< for each shape, in the order of `counts`
    BulkVector<std::uint32_t> shape_ids;        ///< likewise

    int first_ground() const { return counts.spheres + counts.ellipsoids; }
    int first_instance() const { return first_ground() + counts.grounds; }
};

Geometry prepare_geometry(const Scene& scene, const glm::dvec3& origin, const PointMover& move_points);

}  // namespace ibl
