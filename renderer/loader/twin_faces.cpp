#include "loader/twin_faces.hpp"

#include <unordered_map>

#include "core/memo.hpp"
#include "core/text.hpp"
#include "loader/twin_search.hpp"
#include "model/topology.hpp"

namespace ibl::loader {
namespace {

bool is_one_sided(const Material& material) {
    return material.number("single_sided") != 0 && !bounds_a_volume(material);
}

/// Whether a second surface in the same place changes the light.
bool counts_twice(const Material& material) {
    return bounds_a_volume(material) || emits(material) ||
           material.number("alpha_mode") == static_cast<float>(AlphaMode::blend);
}

/// For each `own_material`, whether it is a glTF's. That says itself which sides of its faces show.
std::vector<bool> materials_from_gltf(const Scene& scene) {
    std::vector<bool> is_from_gltf{false};
    for (const auto& model : scene.models) {
        const std::string extension = model->files.empty() ? "" : lower_case(to_utf8(model->files.front().extension()));
        is_from_gltf.insert(is_from_gltf.end(), model->materials.size(), extension == ".gltf" || extension == ".glb");
    }
    return is_from_gltf;
}

/// Says which parts have no twins to mend between them, so that they need not be searched.
class SettledSides {
public:
    explicit SettledSides(const Scene& scene) : scene_(scene), is_from_gltf_(materials_from_gltf(scene)) {}

    bool between(std::uint32_t first, std::uint32_t second) const {
        const MeshInstance& one = scene_.instances[first];
        const MeshInstance& other = scene_.instances[second];
        const Material& material = scene_.materials[one.material];
        if (is_one_sided(material) && is_one_sided(scene_.materials[other.material])) return true;
        return one.own_material == other.own_material && is_from_gltf_[one.own_material] && !bounds_a_volume(material);
    }

private:
    const Scene& scene_;
    std::vector<bool> is_from_gltf_;
};

/// The meshes that take a part's place. Either may be missing.
struct SplitPart {
    std::optional<std::uint32_t> two_sided;
    std::optional<std::uint32_t> one_sided;
};
/// Nothing for a part that stays as it is.
using SplitParts = std::vector<std::optional<SplitPart>>;

class TwinMender {
public:
    TwinMender(Scene& scene, const std::vector<std::uint32_t>& uses, const Assembly& assembly)
        : scene_(scene), uses_(uses), assembly_(assembly), is_taken_(assembly.triangles()), one_sided_(uses.size()) {}

    SplitParts mend(const std::vector<Twins>& all, const SettledSides& settled) {
        for (const Twins& twins : all) {
            const Face front = face_of(twins.earlier);
            const Face back = face_of(twins.later);
            if (!settled.between(uses_[front.part], uses_[back.part])) mend_pair(front, back);
        }
        SplitParts parts(uses_.size());
        for (std::size_t part = 0; part < parts.size(); ++part) {
            const Mesh& mesh = *assembly_.meshes()[part];
            BulkVector<glm::uvec3> rest;
            for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
                if (!is_taken_[assembly_.first_triangle(part) + i]) rest.push_back(mesh.triangles[i]);
            }
            if (rest.size() == mesh.triangles.size()) continue;
            const auto add = [&](BulkVector<glm::uvec3>& triangles) -> std::optional<std::uint32_t> {
                if (triangles.empty()) return std::nullopt;
                return add_with_triangles(scene_, scene_.instances[uses_[part]].mesh, std::move(triangles));
            };
            parts[part] = SplitPart{add(rest), add(one_sided_[part])};
        }
        return parts;
    }

private:
    struct Face {
        TriangleRun run;
        std::size_t part;
        const Mesh* mesh;
        const Material* material;
        std::span<const glm::uvec3> triangles;
    };

    Face face_of(const TriangleRun& run) const {
        const std::size_t part = assembly_.part_of(run.first);
        const Mesh* mesh = assembly_.meshes()[part];
        return {run, part, mesh, &scene_.materials[scene_.instances[uses_[part]].material],
                std::span(mesh->triangles).subspan(run.first - assembly_.first_triangle(part), run.size())};
    }

    /// The triangles of `front`, reversed, on the vertices of `back`. Empty if that lacks one of them.
    static std::vector<glm::uvec3> cut_alike(const Face& front, const Face& back) {
        std::unordered_map<std::uint64_t, std::uint32_t> vertices;
        for (const glm::uvec3& corners : back.triangles) {
            for (int i = 0; i < 3; ++i) vertices.emplace(point_key(back.mesh->positions[corners[i]]), corners[i]);
        }
        std::vector<glm::uvec3> triangles;
        for (const glm::uvec3& corners : front.triangles) {
            glm::uvec3& reversed = triangles.emplace_back();
            for (int i = 0; i < 3; ++i) {
                const auto found = vertices.find(point_key(front.mesh->positions[corners[i]]));
                if (found == vertices.end()) return {};
                reversed[2 - i] = found->second;
            }
        }
        return triangles;
    }

    static bool look_alike(const Face& front, const Face& back, std::span<const glm::uvec3> recut) {
        const Material& material = *front.material;
        if (material != *back.material) return false;
        if (bounds_a_volume(material)) return true;
        if (needs_tangents(material) || material.texture("bump") != nullptr) return false;
        const auto agree = [&](const auto& of_front, const auto& of_back) {
            if (of_front.empty() || of_back.empty()) return of_front.empty() == of_back.empty();
            for (std::size_t i = 0; i < 3 * recut.size(); ++i) {
                const auto corner = static_cast<int>(i % 3);
                if (of_front[front.triangles[i / 3][corner]] != of_back[recut[i / 3][2 - corner]]) return false;
            }
            return !recut.empty();
        };
        const auto agrees_in_texture = [&](const Material::Textured& textured) {
            return agree(front.mesh->uv_sets[textured.texture.uv_set], back.mesh->uv_sets[textured.texture.uv_set]);
        };
        return std::ranges::all_of(material.textures(), agrees_in_texture) &&
               (material.is_initial("vertex_colors") || agree(front.mesh->colors, back.mesh->colors));
    }

    void mend_pair(const Face& front, const Face& back) {
        const std::vector<glm::uvec3> recut = cut_alike(front, back);
        if (look_alike(front, back, recut)) {
            // Faces that are cut in different ways cross, if only by rounding, and shade each other.
            if (counts_twice(*front.material) || front.run.size() > 1) take(back, {});
        } else if (!bounds_a_volume(*front.material) || !bounds_a_volume(*back.material)) {
            take(front, front.triangles);
            take(back, recut.empty() ? back.triangles : std::span<const glm::uvec3>(recut));
        }
    }

    void take(const Face& face, std::span<const glm::uvec3> one_sided) {
        for (std::uint32_t i = face.run.first; i < face.run.end; ++i) is_taken_[i] = true;
        for (const glm::uvec3& corners : one_sided) one_sided_[face.part].push_back(corners);
    }

    Scene& scene_;
    const std::vector<std::uint32_t>& uses_;
    const Assembly& assembly_;
    std::vector<bool> is_taken_;
    std::vector<BulkVector<glm::uvec3>> one_sided_;
};

void replace_split_parts(Scene& scene, const std::map<std::uint32_t, SplitPart>& splits) {
    std::vector<MeshInstance> instances;
    std::map<std::uint32_t, std::uint32_t> one_sided_materials;
    for (std::uint32_t i = 0; i < scene.instances.size(); ++i) {
        MeshInstance use = scene.instances[i];
        const SplitPart split = splits.contains(i) ? splits.at(i) : SplitPart{use.mesh, std::nullopt};
        if (split.two_sided) {
            use.mesh = *split.two_sided;
            instances.push_back(use);
        }
        if (!split.one_sided) continue;
        const auto [known, is_new] =
            one_sided_materials.try_emplace(use.material, static_cast<std::uint32_t>(scene.materials.size()));
        if (is_new) scene.materials.push_back(Material(scene.materials[use.material]).set("single_sided", 1));
        use.mesh = *split.one_sided;
        use.material = known->second;
        instances.push_back(use);
    }
    scene.instances = std::move(instances);
}

}  // namespace

void mend_twin_faces(Scene& scene) {
    static Memo<std::vector<const Mesh*>, std::vector<Twins>> searched;
    const SettledSides settled(scene);
    std::map<std::vector<std::pair<std::uint32_t, std::uint32_t>>, SplitParts> mended;  // by meshes and materials
    std::map<std::uint32_t, SplitPart> splits;
    for (const auto& uses : parts_in_one_place(scene, [](const MeshInstance& /*use*/) { return true; })) {
        if (std::ranges::all_of(uses, [&](std::uint32_t use) { return settled.between(uses.front(), use); })) continue;
        const Assembly assembly(scene, uses);
        const auto twins = searched.get(assembly.meshes(), assembly.owners(), [&] { return find_twins(assembly); });
        if (twins->empty()) continue;
        std::vector<std::pair<std::uint32_t, std::uint32_t>> key(uses.size());
        for (std::size_t i = 0; i < uses.size(); ++i)
            key[i] = {scene.instances[uses[i]].mesh, scene.instances[uses[i]].material};
        SplitParts& parts = mended[key];
        if (parts.empty()) parts = TwinMender(scene, uses, assembly).mend(*twins, settled);
        for (std::size_t part = 0; part < uses.size(); ++part) {
            if (parts[part]) splits.emplace(uses[part], *parts[part]);
        }
    }
    if (!splits.empty()) replace_split_parts(scene, splits);
}

}  // namespace ibl::loader
