#include "prepare/mesh_trees.hpp"

#include <algorithm>
#include <array>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/hash.hpp"
#include "ibl/error.hpp"
#include "prepare/tangents.hpp"
#include "scene/far_origin.hpp"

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

/// One that moves counts twice, and so gets a tree in its own axes.
std::vector<std::size_t> count_uses(const Scene& scene) {
    std::vector<std::size_t> uses(scene.meshes.size());
    for (const MeshInstance& instance : scene.instances)
        uses[instance.mesh] += instance.motion != 0 || scene.meshes[instance.mesh]->is_posed ? 2 : 1;
    return uses;
}

std::uint64_t hash_of_inputs(const Scene& scene, const glm::dvec3& origin, bool with_posed) {
    const std::vector<std::size_t> uses = count_uses(scene);
    Hasher hasher;
    for (const std::optional<std::uint32_t> set : missing_tangents(scene)) hasher.add_value(set ? *set + 1 : 0);
    for (std::size_t i = 0; i < uses.size(); ++i) {
        const Mesh* mesh = with_posed || !scene.meshes[i]->is_posed ? scene.meshes[i].get() : nullptr;
        hasher.add_each(mesh, std::min<std::size_t>(uses[i], 2));
    }
    for (std::size_t i = 0; i < scene.instances.size(); ++i) {
        const MeshInstance& use = scene.instances[i];
        if (uses[use.mesh] == 1) hasher.add_each(i, use.mesh, scene.transforms[use.transform], origin);
    }
    return hasher.value();
}

class TreeGrower {
public:
    TreeGrower(const Scene& scene, const PointMover& move_points, MeshTrees earlier)
        : scene_(scene),
          move_points_(move_points),
          uses_(count_uses(scene)),
          tangent_sets_(missing_tangents(scene)),
          prepared_(std::move(earlier)) {}

    MeshTrees grow(const glm::dvec3& origin) {
        const std::uint64_t inputs = hash_of_inputs(scene_, origin, false);
        if (const MeshTrees::Lasting& kept = prepared_.lasting; kept.inputs == inputs) {
            prepared_.nodes.resize(kept.nodes);
            prepared_.packets.resize(kept.packets);
            prepared_.sources.resize(kept.sources);
            prepared_.attributes.resize(kept.attributes);
        } else {
            prepared_ = {};
            add_lasting(origin);
            prepared_.lasting = {inputs, prepared_.nodes.size(), prepared_.packets.size(), prepared_.sources.size(),
                                 prepared_.attributes.size()};
        }
        prepared_.meshes = scene_.meshes;
        for (std::size_t i = 0; i < uses_.size(); ++i) {
            if (scene_.meshes[i]->is_posed) add_mesh(i);
        }
        return std::move(prepared_);
    }

private:
    void add_mesh(std::size_t index) {
        const Mesh& mesh = *scene_.meshes[index];
        MeshTrees::OfMesh& own = prepared_.of_mesh[index] = {.made_tangents = tangent_sets_[index]};
        if (uses_[index] > 0) own.attributes = add_attributes(mesh, own.made_tangents);
        for (const glm::vec3& position : mesh.positions) own.box.grow(position);
        if (uses_[index] < 2) return;
        own.tree_origin = far_origin(own.box.low, own.box.high);
        own.tree = add_tree(std::array{tree_part(mesh, glm::translate(glm::dmat4(1), -own.tree_origin), 0)});
    }

    void add_lasting(const glm::dvec3& origin) {
        std::size_t triangles = 0;
        for (const auto& mesh : scene_.meshes) triangles += mesh->triangles.size();
        // Room that is never touched costs nothing, whereas growing would hold two copies.
        prepared_.packets.reserve(triangles / 2);
        prepared_.sources.reserve(triangles / 2 * packet_size);

        prepared_.of_mesh.resize(uses_.size());
        for (std::size_t i = 0; i < uses_.size(); ++i) {
            if (!scene_.meshes[i]->is_posed) add_mesh(i);
        }
        std::vector<TreePart> merged;
        for (std::size_t i = 0; i < scene_.instances.size(); ++i) {
            const MeshInstance& use = scene_.instances[i];
            if (uses_[use.mesh] > 1) continue;
            const glm::dmat4 transform = glm::translate(glm::dmat4(1), -origin) * scene_.transforms[use.transform];
            merged.push_back(tree_part(*scene_.meshes[use.mesh], transform, static_cast<int>(i)));
        }
        if (!merged.empty()) prepared_.merged = add_tree(merged);
    }

    TreePart tree_part(const Mesh& mesh, const glm::dmat4& transform, int instance) const {
        const auto position = [&](std::size_t i) { return glm::dvec3(mesh.positions[i]); };
        return {&mesh, moved_points(mesh.positions.size(), position, transform, move_points_), instance};
    }

    AttributeStarts add_attributes(const Mesh& mesh, std::optional<std::uint32_t> tangent_set) {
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
        return {add(mesh.normals), tangent_set ? add(make_tangents(mesh, *tangent_set)) : add(mesh.tangents),
                add(mesh.colors), add(mesh.uv_sets[0]), add(mesh.uv_sets[1])};
    }

    MeshTree add_tree(std::span<const TreePart> parts) {
        std::size_t triangles = 0;
        for (const TreePart& part : parts) triangles += part.mesh->triangles.size();
        BulkVector<BvhItem> items;
        items.reserve(triangles);
        Box whole;
        for (std::uint32_t owner = 0; owner < parts.size(); ++owner) {
            const TreePart& part = parts[owner];
            for (std::uint32_t index = 0; index < part.mesh->triangles.size(); ++index) {
                Box box;
                for (int corner = 0; corner < 3; ++corner)
                    box.grow(glm::vec3(part.positions[part.mesh->triangles[index][corner]]));
                items.push_back({box, index, owner});
                whole.grow(box);
            }
        }
        const auto first_triangle = static_cast<int>(prepared_.sources.size());
        const int root = build_bvh(
            items, packet_size, [&](std::span<const BvhItem> leaf) { return add_packet(leaf, parts); },
            prepared_.nodes);
        return {root, first_triangle, static_cast<int>(prepared_.sources.size()),
                steps_of_dearest_ray(prepared_.nodes, root, [](int /*packet*/) { return 1.0; }), whole};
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
    const PointMover& move_points_;
    std::vector<std::size_t> uses_;
    std::vector<std::optional<std::uint32_t>> tangent_sets_;
    MeshTrees prepared_;
};

}  // namespace

std::uint64_t inputs_of_mesh_trees(const Scene& scene, const glm::dvec3& origin) {
    return hash_of_inputs(scene, origin, true);
}

MeshTrees prepare_mesh_trees(const Scene& scene, const glm::dvec3& origin, const PointMover& move_points,
                             MeshTrees earlier) {
    return TreeGrower(scene, move_points, std::move(earlier)).grow(origin);
}

}  // namespace ibl
