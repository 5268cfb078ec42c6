#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "prepare/placement.hpp"
#include "scene/scene.hpp"
#include "shared/mesh.h"

namespace ibl {

struct MeshTree {
    int root = 0;
    int first_triangle = 0;
    int end_triangle = 0;
    double steps_of_dearest_ray = 0;
    Box box;
};

/// The dear part of a scene's meshes. It does not depend on the scene's pose, and on materials only for tangents.
struct MeshTrees {
    struct OfMesh {
        std::optional<MeshTree> tree;  ///< if it is used more than once, or moves
        glm::dvec3 tree_origin{0};     ///< the point of the mesh that positions in that tree are taken from
        std::array<int, kernel::VERTEX_ATTRIBUTES> attributes{};
        /// The set of coordinates that its tangents were made from, if it brought none.
        std::optional<std::uint32_t> made_tangents;
        Box box;  ///< in its own axes
    };

    BulkVector<kernel::BvhNode> nodes;
    BulkVector<kernel::TrianglePacket> packets;
    BulkVector<kernel::TriangleSource> sources;
    BulkVector<float> attributes;
    std::vector<OfMesh> of_mesh;
    std::optional<MeshTree> merged;                   ///< of all that are used once
    std::vector<std::shared_ptr<const Mesh>> meshes;  ///< held, so that no other can take the address of one

    /// What is made of posed meshes comes last in each array. The next frame keeps all that lies before.
    struct Lasting {
        std::uint64_t inputs = 0;
        std::size_t nodes = 0;
        std::size_t packets = 0;
        std::size_t sources = 0;
        std::size_t attributes = 0;
    } lasting;
};

/// A hash of all that `prepare_mesh_trees` reads.
std::uint64_t inputs_of_mesh_trees(const Scene& scene, const glm::dvec3& origin);

/// The merged mesh's positions come out relative to `origin`. `earlier` may be those of the last frame.
MeshTrees prepare_mesh_trees(const Scene& scene, const glm::dvec3& origin, const PointMover& move_points,
                             MeshTrees earlier = {});

}  // namespace ibl
