#pragma once

#include <functional>
#include <vector>

#include "core/memo.hpp"
#include "scene/material_traits.hpp"
#include "scene/scene.hpp"

namespace ibl::loader {

/// Meshes that lie in the same axes, with their triangles numbered through.
class Assembly {
public:
    /// `uses` index the scene's instances.
    Assembly(const Scene& scene, const std::vector<std::uint32_t>& uses);

    const std::vector<const Mesh*>& meshes() const { return meshes_; }
    const Owners& owners() const { return owners_; }

    std::uint32_t triangles() const { return starts_.back(); }
    std::uint32_t first_triangle(std::size_t part) const { return starts_[part]; }
    std::size_t part_of(std::uint32_t triangle) const;
    std::array<glm::vec3, 3> corners(std::uint32_t triangle) const;
    /// Twice its area long.
    glm::dvec3 normal(std::uint32_t triangle) const;

private:
    std::vector<const Mesh*> meshes_;
    Owners owners_;
    std::vector<std::uint32_t> starts_{0};
};

/// The indices of the instances that are `wanted`, in groups that have one object and one transform.
std::vector<std::vector<std::uint32_t>> parts_in_one_place(const Scene& scene,
                                                           const std::function<bool(const MeshInstance&)>& wanted);

/// Adds a mesh with the vertices of another, and gives its index. A model's own meshes may serve other scenes.
/// While anybody holds the result, the same request gives the same mesh, so that its tree is not built again.
std::uint32_t add_with_triangles(Scene& scene, std::uint32_t mesh, BulkVector<glm::uvec3> triangles);

}  // namespace ibl::loader
