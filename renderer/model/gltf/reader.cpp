#include "model/gltf/reader.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "core/limits.hpp"
#include "model/gltf/animator.hpp"
#include "model/gltf/catalog.hpp"
#include "model/gltf/compression.hpp"
#include "model/gltf/keyframes.hpp"
#include "model/gltf/lights.hpp"
#include "model/gltf/materials.hpp"
#include "model/gltf/nodes.hpp"
#include "model/gltf/primitive.hpp"
#include "model/model.hpp"
#include "scene/flat_mesh.hpp"

namespace ibl {
namespace gltf {
namespace {

/// Nodes for which this is equal share their geometry.
struct PosedMesh {
    int mesh = 0;
    int skin = -1;
    std::vector<double> morph_weights;
    int morphed_node = -1;  ///< if a clip gives it weights of its own

    bool operator<(const PosedMesh& other) const {
        return std::tie(mesh, skin, morph_weights, morphed_node) <
               std::tie(other.mesh, other.skin, other.morph_weights, other.morphed_node);
    }
};

class ModelAssembler {
public:
    explicit ModelAssembler(GltfDocument& document)
        : document_(document), trees_(document, document.content().nodes), materials_(document, model_) {}

    /// `for_clips` is filled if there are any.
    Model assemble(const std::string& variant, PartsOfNodes& for_clips) {
        model_.clips = list_clips(document_);
        model_.names = read_names(document_);
        model_.cameras = read_cameras(document_, trees_);
        const std::vector<std::string>& variants = model_.names.variants;
        if (const auto found = std::ranges::find(variants, variant); found != variants.end())
            variant_ = static_cast<int>(found - variants.begin());

        const std::vector<Placement> placements = trees_.shown_meshes();
        check_limits(placements);
        for (const Placement& placement : placements) place(placement);
        for (const Placement& placement : placements) {
            if (!model_.clips.empty()) for_clips[placement.node] = parts_of(posed_mesh(placement.node));
        }
        model_.lights = read_lights(document_, trees_);
        materials_.add_to_model();
        document_.companions().record_in(model_);
        return std::move(model_);
    }

private:
    const tinygltf::Node& node_at(int index) const { return document_.at(document_.content().nodes, index, "node"); }
    const tinygltf::Mesh& mesh_at(int index) const { return document_.at(document_.content().meshes, index, "mesh"); }

    PosedMesh posed_mesh(int index) const {
        const tinygltf::Node& node = node_at(index);
        const bool is_morphed = std::ranges::any_of(document_.content().animations,
                                                    [&](const auto& clip) { return is_morphed_by(clip, index); });
        return {node.mesh, node.skin, node.weights.empty() ? mesh_at(node.mesh).weights : node.weights,
                is_morphed ? index : -1};
    }

    /// A small file can use its data many times over, so this comes before any mesh is read.
    void check_limits(const std::vector<Placement>& placements) const {
        const auto add = [&](std::size_t& total, std::size_t more, std::int64_t limit, std::string_view noun) {
            total += more;
            if (total > static_cast<std::size_t>(limit)) {
                document_.fail(fmt::format("it has more than the limit of {} {}", limit, noun));
            }
        };
        std::size_t parts = 0;
        std::size_t triangles = 0;
        std::set<PosedMesh> counted;
        for (const Placement& placement : placements) {
            const tinygltf::Node& node = node_at(placement.node);
            const std::vector<tinygltf::Primitive>& primitives = mesh_at(node.mesh).primitives;
            add(parts, NodeCopies(document_, node).size() * std::max<std::size_t>(primitives.size(), 1),
                limits::objects, "instances");
            if (!counted.insert(posed_mesh(placement.node)).second) continue;
            for (const tinygltf::Primitive& primitive : primitives) {
                add(triangles, count_triangles(document_, primitive), limits::triangles, "triangles");
            }
        }
    }

    void place(const Placement& placement) {
        const PosedMesh posed = posed_mesh(placement.node);
        const NodeCopies copies(document_, node_at(placement.node));
        for (std::size_t i = 0; i < copies.size(); ++i) {
            const glm::dmat4 transform = transform_of_copy(document_, placement, copies[i]);
            if (!is_collapsed(glm::dmat3(transform))) {
                for (const Model::Part& part : parts_of(posed)) add_part(part, transform);
            } else if (keeps_an_area(transform)) {
                place_flat_parts(posed, transform);
            }
        }
    }

    void add_part(const Model::Part& part, const glm::dmat4& above) {
        model_.parts.push_back(
            {part.mesh, part.material, part.transform == glm::dmat4(1) ? above : above * part.transform});
    }

    /// A scale of 0 across a flat primitive does not hide it.
    void place_flat_parts(const PosedMesh& posed, const glm::dmat4& transform) {
        const auto [entry, is_new] = planes_.try_emplace(posed);
        std::vector<std::optional<MeshPlane>>& planes = entry->second;
        if (is_new) {
            read_each_primitive(posed, [&](const tinygltf::Primitive&, const PrimitiveMesh& read) {
                if (auto& plane = planes.emplace_back(plane_of(read.mesh))) plane->point += read.origin;
            });
        }
        for (std::size_t i = 0; i < planes.size(); ++i) {
            const std::optional<MeshPlane>& plane = planes[i];
            if (const auto thick = plane ? thickened(transform, *plane) : std::nullopt)
                add_part(parts_of(posed)[i], *thick);
        }
    }

    /// Reads the mesh when it is first used.
    const std::vector<Model::Part>& parts_of(const PosedMesh& posed) {
        const auto [entry, is_new] = parts_.try_emplace(posed);
        std::vector<Model::Part>& parts = entry->second;
        if (!is_new) return parts;
        read_each_primitive(posed, [&](const tinygltf::Primitive& primitive, PrimitiveMesh read) {
            parts.push_back({static_cast<std::uint32_t>(model_.meshes.size()),
                             materials_.index_of(material_in_variant(primitive, variant_)),
                             glm::translate(glm::dmat4(1), read.origin)});
            model_.meshes.push_back(std::move(read.mesh));
        });
        return parts;
    }

    template <class Visit>
    void read_each_primitive(const PosedMesh& posed, const Visit& visit) {
        const auto joints = posed.skin == -1 ? std::vector<glm::dmat4>() : trees_.joint_matrices(posed.skin);
        const std::vector<tinygltf::Primitive>& primitives = mesh_at(posed.mesh).primitives;
        for (std::size_t i = 0; i < primitives.size(); ++i) {
            if (count_triangles(document_, primitives[i]) == 0) {
                document_.warn("points, lines and other primitives without triangles are skipped");
                continue;
            }
            visit(primitives[i], read_primitive(document_, primitives[i], {posed.morph_weights, joints},
                                                fmt::format("mesh {}, primitive {}", posed.mesh, i)));
        }
    }

    GltfDocument& document_;
    Model model_;
    NodeTrees trees_;
    MaterialTranslator materials_;
    int variant_ = -1;
    std::map<PosedMesh, std::vector<Model::Part>> parts_;                ///< in the axes of their node
    std::map<PosedMesh, std::vector<std::optional<MeshPlane>>> planes_;  ///< of those parts
};

}  // namespace

Model read_model(const std::shared_ptr<GltfDocument>& document, const std::string& variant) {
    unpack_meshopt(*document);
    unpack_draco(*document);
    PartsOfNodes parts;
    Model model = ModelAssembler(*document).assemble(variant, parts);
    document->stop_warning();
    if (!model.clips.empty()) model.animator = make_animator(document, std::move(parts));
    return model;
}

}  // namespace gltf

Model read_gltf(const std::filesystem::path& file, const WarningSink& warn, const ModelOptions& options) {
    return gltf::read_model(std::make_shared<gltf::GltfDocument>(file, read_model_file(file, options), warn, options),
                            options.variant);
}

}  // namespace ibl
