#include "loader/assembly.hpp"

#include <algorithm>
#include <map>

#include <glm/geometric.hpp>

#include "core/hash.hpp"
#include "core/limits.hpp"

namespace ibl::loader {

Assembly::Assembly(const Scene& scene, const std::vector<std::uint32_t>& uses) {
    for (const std::uint32_t use : uses) {
        const std::uint32_t mesh = scene.instances[use].mesh;
        owners_.emplace_back(scene.meshes[mesh]);
        meshes_.push_back(scene.meshes[mesh].get());
        starts_.push_back(starts_.back() + static_cast<std::uint32_t>(meshes_.back()->triangles.size()));
    }
}

std::size_t Assembly::part_of(std::uint32_t triangle) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(starts_, triangle) - starts_.begin() - 1);
}

std::array<glm::vec3, 3> Assembly::corners(std::uint32_t triangle) const {
    const std::size_t part = part_of(triangle);
    const Mesh& mesh = *meshes_[part];
    const glm::uvec3 vertices = mesh.triangles[triangle - starts_[part]];
    return {mesh.positions[vertices.x], mesh.positions[vertices.y], mesh.positions[vertices.z]};
}

glm::dvec3 Assembly::normal(std::uint32_t triangle) const {
    const auto [a, b, c] = corners(triangle);
    return glm::cross(glm::dvec3(b) - glm::dvec3(a), glm::dvec3(c) - glm::dvec3(a));
}

std::vector<std::vector<std::uint32_t>> parts_in_one_place(const Scene& scene,
                                                           const std::function<bool(const MeshInstance&)>& wanted) {
    std::vector<std::vector<std::uint32_t>> groups;
    std::map<std::array<double, 12>, std::size_t> places;
    for (std::uint32_t i = 0; i < scene.instances.size(); ++i) {
        const MeshInstance& use = scene.instances[i];
        if (i > 0 && use.id != scene.instances[i - 1].id) places.clear();
        if (!wanted(use)) continue;
        std::array<double, 12> place{};
        for (int n = 0; n < 12; ++n) place[n] = scene.transforms[use.transform][n / 3][n % 3];
        const auto [group, is_new] = places.try_emplace(place, groups.size());
        if (is_new) groups.emplace_back();
        groups[group->second].push_back(i);
    }
    // Only copies of a mesh in one place can add up to so many.
    std::erase_if(groups, [&](const std::vector<std::uint32_t>& members) {
        std::int64_t triangles = 0;
        for (const std::uint32_t i : members) triangles += std::ssize(scene.meshes[scene.instances[i].mesh]->triangles);
        return triangles > limits::triangles;
    });
    return groups;
}

std::uint32_t add_with_triangles(Scene& scene, std::uint32_t mesh, BulkVector<glm::uvec3> triangles) {
    static WeakMemo<std::pair<const Mesh*, std::uint64_t>, Mesh> made;
    const Mesh& old = *scene.meshes[mesh];
    scene.meshes.push_back(made.get({&old, Hasher().add_values(triangles).value()}, {scene.meshes[mesh]}, [&] {
        return std::make_shared<const Mesh>(
            Mesh{old.positions, std::move(triangles), old.normals, old.tangents, old.colors, old.uv_sets, nullptr});
    }));
    return static_cast<std::uint32_t>(scene.meshes.size() - 1);
}

}  // namespace ibl::loader
