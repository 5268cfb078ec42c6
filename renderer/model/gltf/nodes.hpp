#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include "model/gltf/accessor.hpp"

namespace ibl::gltf {

/// One appearance of a node.
struct Placement {
    int node = 0;
    glm::dmat4 transform{1};  ///< from the node's axes to the model's
    glm::dmat3 axes{1};       ///< the same for directions, as if each scale of 0 were 1
    bool is_visible = true;   ///< by KHR_node_visibility, with all that are above it
};

/// Where a document's nodes are. Fails if they form a cycle. A node with two parents appears under both: glTF forbids
/// it, but Khronos' own samples do it.
class NodeTrees {
public:
    /// `nodes` are the document's, in some pose. They must outlive it.
    NodeTrees(const GltfDocument& document, const std::vector<tinygltf::Node>& nodes);

    /// The visible nodes with a mesh in the default scene, or else in the first, or else under any root.
    std::vector<Placement> shown_meshes() const;
    /// The same for the nodes that have something else.
    std::vector<Placement> shown(bool (*is_wanted)(const tinygltf::Node&)) const;
    /// The same, whether visible or not.
    std::vector<Placement> placed(bool (*is_wanted)(const tinygltf::Node&)) const;

    /// For each joint of a skin, from the axes of the skinned mesh to the model's.
    std::vector<glm::dmat4> joint_matrices(int skin) const;

private:
    struct Entry {
        glm::dmat4 local{1};
        glm::dmat4 above{1};  ///< the transform of a parent
        std::size_t unplaced_parents = 0;
    };

    void place_entries();
    [[noreturn]] void fail_as_cycle() const;

    const GltfDocument& document_;
    const std::vector<tinygltf::Node>& nodes_;
    std::vector<Entry> entries_;
    std::vector<int> roots_;
};

/// From the axes of a copy of a node's mesh to the model's. Fails unless that is finite.
glm::dmat4 transform_of_copy(const GltfDocument& document, const Placement& placement, const glm::dmat4& copy);

/// Scaling a node to nothing is glTF's way to hide it.
bool is_collapsed(const glm::dmat3& axes);

/// The copies of a node's mesh: those of EXT_mesh_gpu_instancing, or else one.
class NodeCopies {
public:
    NodeCopies(const GltfDocument& document, const tinygltf::Node& node);

    std::size_t size() const { return size_.value_or(1); }
    /// From a copy's axes to the node's.
    glm::dmat4 operator[](std::size_t index) const;

private:
    std::optional<std::size_t> size_;
    std::optional<Accessor> translations_;
    std::optional<Accessor> rotations_;
    std::optional<Accessor> scales_;
};

}  // namespace ibl::gltf
