#pragma once

#include <map>
#include <vector>

#include "prepare/placement.hpp"
#include "scene/scene.hpp"
#include "shared/mesh.h"

namespace ibl {

struct PreparedMeshes {
    BulkVector<kernel::TrianglePacket> packets;
    BulkVector<kernel::TriangleSource> sources;
    BulkVector<kernel::Instance> instances;  ///< in the scene's order, and then the merged mesh if there is one
    BulkVector<float> attributes;
    std::map<int, std::pair<int, int>> triangles_of_tree;  ///< by its root: the first and the end
    std::vector<BvhItem> traced;                           ///< the instances that the scene's tree must hold
};

/// Appends the meshes' trees to `nodes`. Positions come out relative to `origin`.
PreparedMeshes prepare_meshes(const Scene& scene, const glm::dvec3& origin, const PointMover& move_points,
                              BulkVector<kernel::BvhNode>& nodes);

}  // namespace ibl
