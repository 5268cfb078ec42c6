#pragma once

#include "prepare/mesh_trees.hpp"

namespace ibl {

struct Instances {
    BulkVector<kernel::Instance> list;  ///< in the scene's order, and then the merged mesh if there is one
    std::vector<BvhItem> traced;        ///< those that the scene's tree must hold
    std::vector<MeshTree> trees;        ///< of each of those
};

Instances place_instances(const Scene& scene, const MeshTrees& trees, const glm::dvec3& origin);

}  // namespace ibl
