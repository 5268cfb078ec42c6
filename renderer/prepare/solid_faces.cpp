#include "prepare/solid_faces.hpp"

#include <algorithm>
#include <set>

#include "core/hash.hpp"
#include "loader/shells.hpp"

namespace ibl {
namespace {

bool is_one_sided(const Scene& scene, const MeshInstance& use) {
    const Material& material = scene.materials[use.material];
    return material.number("single_sided") != 0 && !bounds_a_volume(material);
}

/// For each mesh, which vertices lie on a solid. Empty for a mesh that was not looked at.
std::vector<std::vector<bool>> find_solid_vertices(const Scene& scene, bool& has_others) {
    std::vector<std::vector<bool>> solid(scene.meshes.size());
    std::set<std::vector<const Mesh*>> surveyed;
    for (const auto& uses : loader::parts_in_one_place(scene, [](const MeshInstance& /*use*/) { return true; })) {
        const auto is_wanted = [&](std::uint32_t use) { return is_one_sided(scene, scene.instances[use]); };
        if (std::ranges::none_of(uses, is_wanted)) continue;
        const loader::Assembly assembly(scene, uses);
        if (!surveyed.insert(assembly.meshes()).second) continue;
        for (const loader::Shell& shell : loader::find_shells(assembly).list) {
            const bool is_solid = shell.is_closed && !shell.faces_inwards;
            for (const std::uint32_t triangle : shell.triangles) {
                const std::size_t part = assembly.part_of(triangle);
                has_others = has_others || (!is_solid && is_wanted(uses[part]));
                if (!is_solid) continue;
                const Mesh& mesh = *assembly.meshes()[part];
                std::vector<bool>& own = solid[scene.instances[uses[part]].mesh];
                own.resize(mesh.positions.size());
                own[mesh.triangles[triangle - assembly.first_triangle(part)].x] = true;
            }
        }
    }
    return solid;
}

}  // namespace

std::uint64_t inputs_of_solid_faces(const Scene& scene) {
    Hasher hasher;
    for (const MeshInstance& use : scene.instances) hasher.add_value(is_one_sided(scene, use) ? use.mesh + 1 : 0);
    return hasher.value();
}

SolidFaces find_solid_faces(const Scene& scene, const MeshTrees& trees) {
    SolidFaces faces;
    if (std::ranges::none_of(scene.instances, [&](const MeshInstance& use) { return is_one_sided(scene, use); }))
        return faces;
    const std::vector<std::vector<bool>> solid = find_solid_vertices(scene, faces.has_others);
    faces.bits.resize(trees.sources.size() / 32 + 1, 0);
    const auto mark = [&](const MeshTree& tree, const auto& mesh_of) {
        for (int triangle = tree.first_triangle; triangle < tree.end_triangle; ++triangle) {
            const kernel::TriangleSource& source = trees.sources[triangle];
            const std::vector<bool>& own = solid[mesh_of(source)];
            if (!own.empty() && own[source.vertices[0]]) faces.bits[triangle / 32] |= 1U << triangle % 32;
        }
    };
    for (std::size_t mesh = 0; mesh < solid.size(); ++mesh) {
        if (const auto& tree = trees.of_mesh[mesh].tree) mark(*tree, [&](const auto& /*source*/) { return mesh; });
    }
    if (trees.merged) mark(*trees.merged, [&](const auto& source) { return scene.instances[source.instance].mesh; });
    return faces;
}

}  // namespace ibl
