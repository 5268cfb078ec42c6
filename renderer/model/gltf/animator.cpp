#include "model/gltf/animator.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <glm/gtc/matrix_transform.hpp>

#include "core/text.hpp"
#include "model/gltf/catalog.hpp"
#include "model/gltf/keyframes.hpp"
#include "model/gltf/lights.hpp"
#include "model/gltf/primitive.hpp"
#include "model/model.hpp"
#include "scene/flat_mesh.hpp"

namespace ibl::gltf {
namespace {

/// Makes one pose.
class Poser {
public:
    Poser(const GltfDocument& document, const std::shared_ptr<const Model>& model, const tinygltf::Animation& clip,
          double seconds)
        : document_(document),
          clip_(clip),
          nodes_(nodes_at(document, clip, seconds)),
          trees_(document, nodes_),
          is_moved_(nodes_moved_by(document, clip)),
          pose_(Model::form_of(model)) {
        pose_.is_pose = true;
        pose_.meshes.resize(model->meshes.size());
    }

    Model make(const PartsOfNodes& parts) {
        for (const Placement& placement : trees_.shown_meshes()) place(placement, parts.at(placement.node));
        pose_.cameras = read_cameras(document_, trees_);
        pose_.lights = read_lights(document_, trees_);
        return checked_model(std::move(pose_), to_utf8(document_.file()));
    }

private:
    bool is_deformed(int index) const {
        const tinygltf::Node& node = document_.at(nodes_, index, "node");
        const auto is_moved = [&](int joint) { return is_moved_[static_cast<std::size_t>(joint)]; };
        return is_morphed_by(clip_, index) ||
               (node.skin != -1 &&
                std::ranges::any_of(document_.at(document_.content().skins, node.skin, "skin").joints, is_moved));
    }

    void deform(const tinygltf::Node& node, std::vector<Model::Part>& parts) {
        const tinygltf::Mesh& source = document_.at(document_.content().meshes, node.mesh, "mesh");
        const auto joints = node.skin == -1 ? std::vector<glm::dmat4>() : trees_.joint_matrices(node.skin);
        auto part = parts.begin();
        for (const tinygltf::Primitive& primitive : source.primitives) {
            if (count_triangles(document_, primitive) == 0) continue;
            const auto [origin, is_new] = origins_.try_emplace(part->mesh);
            if (is_new) {
                PrimitiveMesh read =
                    read_primitive(document_, primitive, {node.weights.empty() ? source.weights : node.weights, joints},
                                   fmt::format("mesh {}", node.mesh));
                read.mesh.is_posed = true;
                pose_.meshes[part->mesh] = std::move(read.mesh);
                origin->second = read.origin;
            }
            (part++)->transform = glm::translate(glm::dmat4(1), origin->second);
        }
    }

    void place(const Placement& placement, std::vector<Model::Part> parts) {
        const tinygltf::Node& node = document_.at(nodes_, placement.node, "node");
        const bool deforms = is_deformed(placement.node);
        if (deforms) deform(node, parts);
        const bool moves = deforms || (node.skin == -1 && is_moved_[static_cast<std::size_t>(placement.node)]);
        const NodeCopies copies(document_, node);
        for (std::size_t i = 0; i < copies.size(); ++i) {
            const glm::dmat4 transform = transform_of_copy(document_, placement, copies[i]);
            for (const Model::Part& part : parts) {
                ++numbered_;
                if (const std::optional<glm::dmat4> kept = unless_hidden(transform * part.transform, part.mesh))
                    pose_.parts.push_back({part.mesh, part.material, *kept, moves ? numbered_ : 0});
            }
        }
    }

    std::optional<glm::dmat4> unless_hidden(const glm::dmat4& transform, std::uint32_t mesh) const {
        if (!is_collapsed(transform)) return transform;
        const std::optional<MeshPlane> plane = keeps_an_area(transform) ? plane_of(pose_.mesh(mesh)) : std::nullopt;
        return plane ? thickened(transform, *plane) : std::nullopt;
    }

    const GltfDocument& document_;
    const tinygltf::Animation& clip_;
    std::vector<tinygltf::Node> nodes_;
    NodeTrees trees_;
    std::vector<bool> is_moved_;
    Model pose_;
    std::map<std::uint32_t, glm::dvec3> origins_;  ///< of the meshes that have been deformed
    std::uint32_t numbered_ = 0;
};

class GltfAnimator : public Animator {
public:
    GltfAnimator(std::shared_ptr<const GltfDocument> document, PartsOfNodes parts)
        : document_(std::move(document)), parts_(std::move(parts)) {}

    Model pose(const std::shared_ptr<const Model>& model, std::size_t clip, double seconds) const override {
        return Poser(*document_, model, document_->content().animations.at(clip), seconds).make(parts_);
    }

private:
    std::shared_ptr<const GltfDocument> document_;
    PartsOfNodes parts_;
};

}  // namespace

std::shared_ptr<const Animator> make_animator(std::shared_ptr<const GltfDocument> document, PartsOfNodes parts) {
    return std::make_shared<GltfAnimator>(std::move(document), std::move(parts));
}

}  // namespace ibl::gltf
