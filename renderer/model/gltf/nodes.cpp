#include "model/gltf/nodes.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include "core/limits.hpp"

namespace ibl::gltf {
namespace {

constexpr glm::dvec4 no_translation{0};
constexpr glm::dvec4 no_rotation{0, 0, 0, 1};
constexpr glm::dvec4 no_scaling{1};

glm::dmat4 compose_trs(const glm::dvec4& translation, const glm::dvec4& rotation, const glm::dvec4& scale) {
    glm::dmat4 matrix = glm::mat4_cast(glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z)));
    for (int axis = 0; axis < 3; ++axis) matrix[axis] *= scale[axis];
    matrix[3] = glm::dvec4(glm::dvec3(translation), 1);
    return matrix;
}

glm::dmat4 local_transform(const GltfDocument& document, const tinygltf::Node& node, std::size_t index) {
    const auto is_given = [&](const std::vector<double>& numbers, std::size_t count, std::string_view key) {
        if (!numbers.empty() && numbers.size() != count) {
            document.fail(fmt::format("the {} of node {} has {} numbers, not {}", key, index, numbers.size(), count));
        }
        return !numbers.empty();
    };
    if (is_given(node.matrix, 16, "matrix")) {
        glm::dmat4 matrix(1);
        for (int i = 0; i < 16; ++i) {
            if (i % 4 < 3) matrix[i / 4][i % 4] = node.matrix[static_cast<std::size_t>(i)];
        }
        return matrix;
    }
    const auto given_or = [&](const std::vector<double>& numbers, std::size_t count, std::string_view key,
                              glm::dvec4 fallback) {
        return is_given(numbers, count, key) ? glm::dvec4(numbers[0], numbers[1], numbers[2], numbers.back())
                                             : fallback;
    };
    return compose_trs(given_or(node.translation, 3, "translation", no_translation),
                       given_or(node.rotation, 4, "rotation", no_rotation),
                       given_or(node.scale, 3, "scale", no_scaling));
}

/// A matrix has lost its rotation about an axis that is left alone, so any will do for that.
glm::dmat3 with_lost_axes(glm::dmat3 axes) {
    const auto is_lost = [&](int axis) { return axes[axis % 3] == glm::dvec3(0); };
    if (is_lost(0) && is_lost(1) && is_lost(2)) return glm::dmat3(1);
    for (int axis = 0; axis < 3; ++axis) {
        if (is_lost(axis) || !is_lost(axis + 1) || !is_lost(axis + 2)) continue;
        const glm::dquat turn(glm::dmat3(1)[axis], glm::normalize(axes[axis]));
        axes[(axis + 1) % 3] = glm::mat3_cast(turn)[(axis + 1) % 3];
    }
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec3 across = glm::cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
        if (is_lost(axis) && glm::length(across) > 0) axes[axis] = glm::normalize(across);
    }
    return axes;
}

/// The axes of a node's `local` transform, with a length of 1 for each that is scaled by 0.
glm::dmat3 unflattened(const tinygltf::Node& node, const glm::dmat4& local) {
    glm::dmat3 axes(local);
    if (!node.matrix.empty()) return with_lost_axes(axes);
    const std::vector<double>& turn = node.rotation;
    for (int axis = 0; axis < 3; ++axis) {
        if (axes[axis] != glm::dvec3(0)) continue;
        const glm::dvec4 rotation = turn.empty() ? no_rotation : glm::dvec4(turn[0], turn[1], turn[2], turn[3]);
        axes[axis] = compose_trs(no_translation, rotation, no_scaling)[axis];
    }
    return axes;
}

bool is_switched_off(const tinygltf::Node& node) {
    const tinygltf::Value& visible = member(extension(node.extensions, "KHR_node_visibility"), "visible");
    return visible.IsBool() && !visible.Get<bool>();
}

}  // namespace

NodeTrees::NodeTrees(const GltfDocument& document, const std::vector<tinygltf::Node>& nodes)
    : document_(document), nodes_(nodes), entries_(nodes_.size()) {
    for (const tinygltf::Node& node : nodes_) {
        for (const int child : node.children) {
            document_.at(nodes_, child, "node");
            ++entries_[static_cast<std::size_t>(child)].unplaced_parents;
        }
    }
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
        entries_[node].local = local_transform(document_, nodes_[node], node);
        if (entries_[node].unplaced_parents == 0) roots_.push_back(static_cast<int>(node));
    }
    place_entries();
}

/// Parents before their children. What is never reached is in a cycle, or hangs from one.
void NodeTrees::place_entries() {
    std::vector<int> order = roots_;
    for (std::size_t next = 0; next < order.size(); ++next) {
        const auto node = static_cast<std::size_t>(order[next]);
        for (const int child : nodes_[node].children) {
            Entry& entry = entries_[static_cast<std::size_t>(child)];
            entry.above = entries_[node].above * entries_[node].local;
            if (--entry.unplaced_parents == 0) order.push_back(child);
        }
    }
    if (order.size() < nodes_.size()) fail_as_cycle();
}

void NodeTrees::fail_as_cycle() const {
    std::vector<std::size_t> parents(nodes_.size());
    std::size_t culprit = 0;
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
        if (entries_[node].unplaced_parents == 0) continue;
        culprit = node;
        for (const int child : nodes_[node].children) parents[static_cast<std::size_t>(child)] = node;
    }
    // This many steps up are sure to end in the cycle itself.
    for (std::size_t step = 0; step < nodes_.size(); ++step) culprit = parents[culprit];
    document_.fail(fmt::format("its nodes form a cycle: node {} is its own ancestor", culprit));
}

std::vector<Placement> NodeTrees::shown_meshes() const {
    return shown([](const tinygltf::Node& node) { return node.mesh != -1; });
}

std::vector<Placement> NodeTrees::shown(bool (*is_wanted)(const tinygltf::Node&)) const {
    std::vector<Placement> found = placed(is_wanted);
    std::erase_if(found, [](const Placement& placement) { return !placement.is_visible; });
    return found;
}

std::vector<Placement> NodeTrees::placed(bool (*is_wanted)(const tinygltf::Node&)) const {
    const tinygltf::Model& content = document_.content();
    const std::vector<int>& tops = content.scenes.empty()
                                       ? roots_
                                       : document_.at(content.scenes, std::max(content.defaultScene, 0), "scene").nodes;

    std::vector<Placement> waiting;
    std::size_t appearances = 0;
    const auto enqueue = [&](const std::vector<int>& siblings, const Placement& above) {
        // With shared children, a few dozen nodes can stand for billions.
        appearances += siblings.size();
        if (appearances > nodes_.size() + limits::repeated_nodes) {
            document_.fail(fmt::format("nodes with several parents are repeated more than the limit of {} times",
                                       limits::repeated_nodes));
        }
        for (const int node : std::views::reverse(siblings)) {
            const glm::dmat4& local = document_.at(entries_, node, "node").local;
            const tinygltf::Node& source = nodes_[static_cast<std::size_t>(node)];
            waiting.push_back({node, above.transform * local, above.axes * unflattened(source, local),
                               above.is_visible && !is_switched_off(source)});
        }
    };
    std::vector<Placement> found;
    enqueue(tops, Placement());
    while (!waiting.empty()) {
        const Placement placement = waiting.back();
        waiting.pop_back();
        const tinygltf::Node& node = nodes_[static_cast<std::size_t>(placement.node)];
        if (is_wanted(node)) found.push_back(placement);
        enqueue(node.children, placement);
    }
    return found;
}

std::vector<glm::dmat4> NodeTrees::joint_matrices(int skin) const {
    const tinygltf::Skin& source = document_.at(document_.content().skins, skin, "skin");
    std::vector<glm::dmat4> matrices;
    matrices.reserve(source.joints.size());
    for (const int joint : source.joints) {
        const Entry& entry = document_.at(entries_, joint, "node");
        matrices.push_back(entry.above * entry.local);
    }
    if (source.inverseBindMatrices == -1) return matrices;

    const Accessor unbind(document_, source.inverseBindMatrices, "inverseBindMatrices", 16, 16);
    if (unbind.size() < matrices.size()) {
        document_.fail(fmt::format("skin {} has fewer inverseBindMatrices than joints", skin));
    }
    for (std::size_t i = 0; i < matrices.size(); ++i) matrices[i] *= unbind.matrix(i);
    return matrices;
}

glm::dmat4 transform_of_copy(const GltfDocument& document, const Placement& placement, const glm::dmat4& copy) {
    // A skinned mesh is placed by its joints alone.
    const bool is_skinned = document.at(document.content().nodes, placement.node, "node").skin != -1;
    const glm::dmat4 transform = (is_skinned ? glm::dmat4(1) : placement.transform) * copy;
    if (!std::isfinite(glm::length(transform * glm::dvec4(1))))
        document.fail(fmt::format("the transform of node {} is not finite", placement.node));
    return transform;
}

bool is_collapsed(const glm::dmat3& axes) {
    constexpr double least_share_of_box = 1e-12;
    const double box = glm::length(axes[0]) * glm::length(axes[1]) * glm::length(axes[2]);
    return std::abs(glm::determinant(axes)) <= least_share_of_box * box;
}

NodeCopies::NodeCopies(const GltfDocument& document, const tinygltf::Node& node) {
    const tinygltf::Value& attributes = member(extension(node.extensions, "EXT_mesh_gpu_instancing"), "attributes");
    const auto open = [&](std::optional<Accessor>& accessor, const std::string& name, int components) {
        if (!attributes.Has(name)) return;
        const std::size_t count =
            accessor.emplace(document, index_in(attributes.Get(name)), name, components, components).size();
        if (size_ && *size_ != count)
            document.fail(fmt::format("{} has {} values for {} instances", name, count, *size_));
        size_ = count;
    };
    open(translations_, "TRANSLATION", 3);
    open(rotations_, "ROTATION", 4);
    open(scales_, "SCALE", 3);
}

glm::dmat4 NodeCopies::operator[](std::size_t index) const {
    return compose_trs(translations_ ? (*translations_)[index] : no_translation,
                       rotations_ ? (*rotations_)[index] : no_rotation, scales_ ? (*scales_)[index] : no_scaling);
}

}  // namespace ibl::gltf
