#include "loader/subject.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "loader/assembly.hpp"
#include "loader/clear_parts.hpp"
#include "loader/strays.hpp"

namespace ibl::loader {
namespace {

/// Adds what is left of a mesh to the scene, and gives its index; nothing if it is all stray.
std::optional<std::uint32_t> without_strays(Scene& scene, std::uint32_t mesh, const std::vector<bool>& is_stray) {
    if (is_stray.empty()) return mesh;
    BulkVector<glm::uvec3> rest;
    for (std::size_t i = 0; i < is_stray.size(); ++i) {
        if (!is_stray[i]) rest.push_back(scene.meshes[mesh]->triangles[i]);
    }
    if (rest.empty()) return std::nullopt;
    return add_with_triangles(scene, mesh, std::move(rest));
}

}  // namespace

const Scene& Subject::objects() {
    if (!std::exchange(has_looked_, true)) {
        leave_out_clear_parts();
        leave_out_strays();
    }
    return trimmed_ ? *trimmed_ : scene_;
}

Scene& Subject::trimmed() { return trimmed_ ? *trimmed_ : trimmed_.emplace(scene_); }

void Subject::leave_out_clear_parts() {
    std::map<std::pair<std::uint32_t, std::uint32_t>, bool> known;
    const auto is_clear_part = [&](const MeshInstance& use) {
        const Material& material = scene_.materials[use.material];
        if (is_hidden(material)) return true;
        if (material.is_initial("alpha_mode")) return false;
        const auto [entry, is_new] = known.try_emplace({use.material, use.mesh});
        if (is_new) entry->second = shows_nowhere(material, scene_.meshes[use.mesh].get());
        return entry->second;
    };
    const auto is_clear_sphere = [&](const Sphere& one) {
        return is_hidden(scene_.materials[one.material]) || shows_nowhere(scene_.materials[one.material], nullptr);
    };
    const auto clear =
        std::ranges::count_if(scene_.instances, is_clear_part) + std::ranges::count_if(scene_.spheres, is_clear_sphere);
    if (clear == 0 || clear == std::ssize(scene_.instances) + std::ssize(scene_.spheres)) return;
    std::erase_if(trimmed().instances, is_clear_part);
    std::erase_if(trimmed().spheres, is_clear_sphere);
}

void Subject::leave_out_strays() {
    const std::vector<MeshInstance>& all = objects().instances;
    std::vector<MeshInstance> kept;
    std::map<std::vector<std::uint32_t>, std::vector<std::optional<std::uint32_t>>> of_models;  // by their meshes
    std::ptrdiff_t strays = 0;
    for (std::size_t first = 0, end = 0; first < all.size(); first = end) {
        std::vector<std::uint32_t> meshes;
        while (end < all.size() && all[end].id == all[first].id) meshes.push_back(all[end++].mesh);
        const auto [entry, is_new] = of_models.try_emplace(meshes, meshes.begin(), meshes.end());
        if (is_new) {
            const auto found = find_strays(objects(), std::span(all).subspan(first, end - first));
            for (std::size_t i = 0; i < found.size(); ++i) {
                entry->second[i] = without_strays(trimmed(), meshes[i], found[i]);
                strays += std::count(found[i].begin(), found[i].end(), true);
            }
        }
        for (std::size_t i = 0; i < meshes.size(); ++i) {
            if (entry->second[i]) kept.emplace_back(all[first + i]).mesh = *entry->second[i];
        }
    }
    if (strays == 0) return;
    trimmed().instances = std::move(kept);
    warn_(
        fmt::format("{}: the framing and the ground ignore {} stray triangle{}, tiny and far from the rest of a model",
                    to_utf8(file_), strays, strays == 1 ? "" : "s"));
}

}  // namespace ibl::loader
