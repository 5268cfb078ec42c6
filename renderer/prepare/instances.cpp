#include "prepare/instances.hpp"

#include <algorithm>

#include <glm/gtc/matrix_transform.hpp>

namespace ibl {
namespace {

kernel::Instance instance_at(const glm::dmat4& transform, int kind, int stored_in) {
    const glm::dmat3 axes(transform);
    return {.placement = placement_of(transform),
            .axes = {{axes[0], glm::determinant(axes) < 0 ? -1 : 1}, {axes[1], 0}, {axes[2], 0}},
            .kind = kind,
            .stored_in = stored_in};
}

}  // namespace

Instances place_instances(const Scene& scene, const MeshTrees& trees, const glm::dvec3& origin) {
    Instances placed;
    const auto add_traced = [&](kernel::Instance instance, const MeshTree& tree, const glm::dmat4& transform) {
        const Box& box = tree.box;
        instance.root = tree.root;
        placed.traced.push_back(
            {instance.stored_in < 0 ? box : moved_box(transform, box), static_cast<std::uint32_t>(placed.list.size())});
        placed.trees.push_back(tree);
        placed.list.push_back(instance);
    };
    const glm::dmat4 to_origin = glm::translate(glm::dmat4(1), -origin);
    const int merged_axes = scene.pose ? static_cast<int>(scene.instances.size()) : -1;
    for (const MeshInstance& use : scene.instances) {
        const MeshTrees::OfMesh& mesh = trees.of_mesh[use.mesh];
        const glm::dmat4 transform =
            glm::translate(to_origin * scene.posed(scene.transforms[use.transform]), mesh.tree_origin);
        if (mesh.tree) {
            add_traced(instance_at(transform, kernel::INSTANCE_TRACED, static_cast<int>(placed.list.size())),
                       *mesh.tree, transform);
        } else {
            placed.list.push_back(instance_at(transform, kernel::INSTANCE_MERGED, merged_axes));
        }
        std::ranges::copy(mesh.attributes, placed.list.back().attributes);
        if (mesh.made_tangents) placed.list.back().axes[1].w = static_cast<float>(*mesh.made_tangents + 1);
    }
    if (trees.merged) {
        const glm::dmat4 pose = to_origin * scene.posed(glm::translate(glm::dmat4(1), origin));
        add_traced(instance_at(pose, kernel::INSTANCE_MERGED_MESH, merged_axes), *trees.merged, pose);
    }
    return placed;
}

}  // namespace ibl
