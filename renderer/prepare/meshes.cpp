#include "prepare/meshes.hpp"

#include <algorithm>
#include <array>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "ibl/error.hpp"

namespace ibl {
namespace {

constexpr std::size_t packet_size = 4;

using AttributeStarts = std::array<int, kernel::VERTEX_ATTRIBUTES>;

/// A mesh with its positions in the axes of the tree that it goes into.
struct TreePart {
    const Mesh* mesh = nullptr;
    BulkVector<glm::vec4> positions;
    int instance = 0;
};

class MeshBuilder {
public:
    MeshBuilder(const Scene& scene, const glm::dvec3& origin, const PointMover& move_points,
                BulkVector<kernel::BvhNode>& nodes)
        : scene_(scene), origin_(origin), move_points_(move_points), nodes_(nodes) {}

    PreparedMeshes build() {
        std::vector<std::size_t> uses(scene_.meshes.size());
        for (const MeshInstance& instance : scene_.instances) ++uses[instance.mesh];
        std::size_t triangles = 0;
        for (const Mesh& mesh : scene_.meshes) triangles += mesh.triangles.size();
        // Room that is never touched costs nothing, whereas growing would hold two copies.
        prepared_.packets.reserve(triangles / 2);
        prepared_.sources.reserve(triangles / 2 * packet_size);

        std::vector<AttributeStarts> starts(uses.size());
        std::vector<int> roots(uses.size());
        for (std::size_t i = 0; i < uses.size(); ++i) {
            if (uses[i] > 0) starts[i] = add_attributes(scene_.meshes[i]);
            if (uses[i] > 1) roots[i] = add_tree(std::array{tree_part(scene_.meshes[i], glm::dmat4(1), 0)});
        }
        std::vector<TreePart> merged;
        for (const MeshInstance& use : scene_.instances) {
            const glm::dmat4 transform = glm::translate(glm::dmat4(1), -origin_) * scene_.transforms[use.transform];
            kernel::Instance instance = make_instance(use, transform, starts[use.mesh]);
            if (uses[use.mesh] == 1) {
                instance.kind = kernel::INSTANCE_MERGED;
                merged.push_back(
                    tree_part(scene_.meshes[use.mesh], transform, static_cast<int>(prepared_.instances.size())));
            } else {
                instance.root = roots[use.mesh];
                trace_next_instance(moved_box(transform, box_of(nodes_[instance.root])));
            }
            prepared_.instances.push_back(instance);
        }
        if (!merged.empty()) {
            const int root = add_tree(merged);
            trace_next_instance(box_of(nodes_[root]));
            prepared_.instances.push_back({.root = root, .kind = kernel::INSTANCE_MERGED_MESH});
        }
        return std::move(prepared_);
    }

private:
    void trace_next_instance(const Box& box) {
        prepared_.traced.push_back({box, static_cast<std::uint32_t>(prepared_.instances.size())});
    }

    TreePart tree_part(const Mesh& mesh, const glm::dmat4& transform, int instance) const {
        const auto position = [&](std::size_t i) { return glm::dvec3(mesh.positions[i]); };
        return {&mesh, moved_points(mesh.positions.size(), position, transform, move_points_), instance};
    }

    kernel::Instance make_instance(const MeshInstance& use, const glm::dmat4& transform, AttributeStarts starts) const {
        const glm::dmat3 axes(transform);
        kernel::Instance instance{.placement = placement_of(transform),
                                  .axes = {{axes[0], glm::determinant(axes) < 0 ? -1 : 1}, {axes[1], 0}, {axes[2], 0}},
                                  .kind = kernel::INSTANCE_TRACED,
                                  .texturing = static_cast<int>(use.texturing)};
        if (!scene_.texturings[use.texturing].vertex_colors) starts[kernel::VERTEX_COLOR] = -1;
        std::ranges::copy(starts, instance.attributes);
        return instance;
    }

    AttributeStarts add_attributes(const Mesh& mesh) {
        BulkVector<float>& all = prepared_.attributes;
        const auto add = [&](const auto& values) {
            if (values.empty()) return -1;
            if (all.size() > std::numeric_limits<int>::max())
                throw InputError("the scene's meshes have more than 8 GiB of normals, colours and texture coordinates");
            const auto start = static_cast<int>(all.size());
            const float* first = glm::value_ptr(values.front());
            all.insert(all.end(), first, first + values.size() * values.front().length());
            return start;
        };
        return {add(mesh.normals), add(mesh.tangents), add(mesh.colors), add(mesh.uv_sets[0]), add(mesh.uv_sets[1])};
    }

    int add_tree(std::span<const TreePart> parts) {
        std::size_t triangles = 0;
        for (const TreePart& part : parts) triangles += part.mesh->triangles.size();
        BulkVector<BvhItem> items;
        items.reserve(triangles);
        for (std::uint32_t owner = 0; owner < parts.size(); ++owner) {
            const TreePart& part = parts[owner];
            for (std::uint32_t index = 0; index < part.mesh->triangles.size(); ++index) {
                Box box;
                for (int corner = 0; corner < 3; ++corner)
                    box.grow(glm::vec3(part.positions[part.mesh->triangles[index][corner]]));
                items.push_back({box, index, owner});
            }
        }
        const auto first_triangle = static_cast<int>(prepared_.sources.size());
        const int root = build_bvh(
            items, packet_size, [&](std::span<const BvhItem> leaf) { return add_packet(leaf, parts); }, nodes_);
        prepared_.triangles_of_tree[root] = {first_triangle, static_cast<int>(prepared_.sources.size())};
        return root;
    }

    int add_packet(std::span<const BvhItem> leaf, std::span<const TreePart> parts) {
        kernel::TrianglePacket packet{};
        for (int place = 0; place < static_cast<int>(packet_size); ++place) {
            if (place >= std::ssize(leaf)) {
                for (auto& corner : packet.corners) corner[0][place] = std::numeric_limits<float>::quiet_NaN();
                prepared_.sources.push_back({});
                continue;
            }
            const TreePart& part = parts[leaf[place].owner];
            const glm::uvec3 vertices = part.mesh->triangles[leaf[place].index];
            for (int corner = 0; corner < 3; ++corner) {
                for (int axis = 0; axis < 3; ++axis)
                    packet.corners[corner][axis][place] = part.positions[vertices[corner]][axis];
            }
            prepared_.sources.push_back({{vertices.x, vertices.y, vertices.z}, part.instance});
        }
        prepared_.packets.push_back(packet);
        return static_cast<int>(prepared_.packets.size() - 1);
    }

    const Scene& scene_;
    glm::dvec3 origin_;
    const PointMover& move_points_;
    BulkVector<kernel::BvhNode>& nodes_;
    PreparedMeshes prepared_;
};

}  // namespace

PreparedMeshes prepare_meshes(const Scene& scene, const glm::dvec3& origin, const PointMover& move_points,
                              BulkVector<kernel::BvhNode>& nodes) {
    return MeshBuilder(scene, origin, move_points, nodes).build();
}

}  // namespace ibl
