#include "prepare/area_lights.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include <glm/matrix.hpp>

#include "core/hash.hpp"
#include "prepare/emission_grid.hpp"
#include "scene/material_traits.hpp"

namespace ibl {
namespace {

/// Copies of an emissive mesh could list more triangles than memory holds. Those beyond are still found by chance.
constexpr std::size_t most_lights = 1 << 24;

glm::dmat3 from_columns(const glm::vec4 (&columns)[3]) {
    return {glm::dvec3(columns[0]), glm::dvec3(columns[1]), glm::dvec3(columns[2])};
}

/// NaN for a packet's spare places.
double triangle_area(const MeshTrees& meshes, const kernel::Instance& instance, int triangle) {
    const auto corner = [&](int index) {
        const auto& axes = meshes.packets[triangle / 4].corners[index];
        return glm::dvec3(axes[0][triangle % 4], axes[1][triangle % 4], axes[2][triangle % 4]);
    };
    const glm::dmat3 to_scene = instance.kind == kernel::INSTANCE_TRACED ? from_columns(instance.axes) : glm::dmat3(1);
    return glm::length(glm::cross(to_scene * (corner(1) - corner(0)), to_scene * (corner(2) - corner(0)))) / 2;
}

struct Emitter {
    EmissionGrid::Level level;
    std::shared_ptr<const EmissionGrid> grid;
    const Texture* texture = nullptr;

    explicit Emitter(const Material& material) {
        if (!emits(material)) return;
        const double plain = luminance(material.color("emission"));
        grid = EmissionGrid::of(material);
        texture = material.texture("emission");
        level = grid ? grid->overall() : EmissionGrid::Level{plain, plain * plain};
    }
};

class AreaLightList {
public:
    AreaLightList(const Scene& scene, const Geometry& geometry, const MeshTrees& trees,
                  std::span<const std::uint32_t> shape_materials)
        : scene_(scene),
          geometry_(geometry),
          trees_(trees),
          shape_materials_(shape_materials),
          emitters_(scene.materials.begin(), scene.materials.end()),
          weights_(shape_materials.size()) {
        double textured = 1;
        for (const MeshInstance& use : scene.instances) {
            if (emitters_[use.material].grid) textured += static_cast<double>(scene.meshes[use.mesh]->triangles.size());
        }
        smallest_part_ = std::max(std::sqrt(textured / most_parts), 1.0 / 256);
    }

    void add_round_shapes() {
        const auto add_round = [&](int shape, double radius) {
            const EmissionGrid::Level level = emitter_of(shape).level;
            const double area = 4 * std::numbers::pi * radius * radius;
            add({.shape = shape}, level, area, level.mean * area);
            weights_[shape] = level.mean * area;
        };
        const kernel::ShapeIndex& index = geometry_.index;
        for (int i = 0; i < index.spheres; ++i) add_round(i, geometry_.spheres[i].w);
        for (int i = 0; i < index.ellipsoids; ++i)
            add_round(index.spheres + i, 1 / std::cbrt(glm::determinant(from_columns(geometry_.ellipsoids[i].rows))));
    }

    void add_triangles() {
        const Instances& instances = geometry_.instances;
        const int first_shape = geometry_.first_instance();
        for (std::size_t i = 0; i < instances.traced.size(); ++i) {
            const BvhItem& traced = instances.traced[i];
            const kernel::Instance& tree = instances.list[traced.index];
            const bool merged = tree.kind == kernel::INSTANCE_MERGED_MESH;
            const int first = instances.trees[i].first_triangle;
            const int end = instances.trees[i].end_triangle;
            if (!merged && (emitter_of(first_shape + traced.index).level.mean == 0 ||
                            powers_.size() + (end - first) > most_lights))
                continue;
            for (int triangle = first; triangle < end; ++triangle) {
                const int shape =
                    first_shape + (merged ? trees_.sources[triangle].instance : static_cast<int>(traced.index));
                if (emitter_of(shape).level.mean == 0) continue;
                if (const double area = triangle_area(trees_, tree, triangle); area > 0) {
                    add_part({.shape = shape, .triangle = triangle, .size = 1}, area);
                    weights_[shape] = 1;
                }
            }
        }
    }

    PreparedAreaLights with_cdf() {
        if (lights_.list.empty()) return {};
        double before = 0;
        for (std::size_t i = 0; i < powers_.size(); ++i) {
            kernel::AreaLight& light = lights_.list[i];
            light.cdf = static_cast<unsigned>(std::min(before / lights_.power * 0x1p32, 0x1p32 - 1));
            light.density = static_cast<float>(densities_[i] / lights_.power);
            before += powers_[i];
        }
        lights_.probability.resize(weights_.size());
        std::ranges::transform(weights_, lights_.probability.begin(),
                               [&](double weight) { return static_cast<float>(weight / lights_.power); });
        return std::move(lights_);
    }

private:
    /// About how many parts the triangles of textured lights may be cut into.
    static constexpr double most_parts = 1 << 18;

    const Emitter& emitter_of(std::size_t shape) const { return emitters_[shape_materials_[shape]]; }

    void add(const kernel::AreaLight& light, EmissionGrid::Level level, double area, double density) {
        if (!(level.mean * area > 0)) return;
        lights_.list.push_back(light);
        powers_.push_back(level.mean * area);
        densities_.push_back(density);
        lights_.power += level.mean * area;
        lights_.squared_power += level.mean_square * area;
    }

    EmissionGrid::Level level_of(const kernel::AreaLight& part) const {
        const Emitter& emitter = emitter_of(part.shape);
        if (!emitter.grid) return emitter.level;
        const Mesh& mesh = *scene_.meshes[scene_.instances[part.shape - geometry_.first_instance()].mesh];
        const BulkVector<glm::vec2>& uvs = mesh.uv_sets.at(emitter.texture->uv_set);
        const auto& vertices = trees_.sources[part.triangle].vertices;
        const auto uv_at = [&](float second, float third) {
            if (uvs.empty()) return glm::vec2(0);
            return uvs[vertices[0]] * (1 - second - third) + uvs[vertices[1]] * second + uvs[vertices[2]] * third;
        };
        const auto [x, y] = part.corner;
        return emitter.grid->around(*emitter.texture, {uv_at(x, y), uv_at(x + part.size, y), uv_at(x, y + part.size)});
    }

    /// Cuts a triangle into four, again and again, where its texture is uneven.
    void add_part(const kernel::AreaLight& part, double area) {
        const EmissionGrid::Level level = level_of(part);
        const float half = part.size / 2;
        if (level.mean_square <= 1.5 * level.mean * level.mean || std::abs(half) < smallest_part_)
            return add(part, level, area, level.mean);
        const auto [x, y] = part.corner;
        for (const glm::vec3& child :
             {glm::vec3(x, y, half), {x + half, y, half}, {x, y + half, half}, {x + half, y + half, -half}})
            add_part({0, part.shape, part.triangle, {child.x, child.y}, child.z}, area / 4);
    }

    const Scene& scene_;
    const Geometry& geometry_;
    const MeshTrees& trees_;
    std::span<const std::uint32_t> shape_materials_;
    std::vector<Emitter> emitters_;  ///< for each material
    std::vector<double> weights_;    ///< for each shape: its power, or 1 for a mesh among the lights
    std::vector<double> powers_;
    std::vector<double> densities_;
    double smallest_part_ = 1;
    PreparedAreaLights lights_;
};

}  // namespace

std::uint64_t inputs_of_area_lights(std::span<const Material> materials,
                                    std::span<const std::uint32_t> shape_materials) {
    Hasher hasher;
    if (std::ranges::none_of(materials, emits)) return hasher.value();
    std::vector<std::uint64_t> emitting(materials.size());
    std::ranges::transform(materials, emitting.begin(), [](const Material& material) {
        Material own;
        own.set("emission", material.color("emission"));
        if (const Texture* texture = material.texture("emission")) own.set_texture("emission", *texture);
        return own.identity();
    });
    for (const std::uint32_t material : shape_materials) hasher.add_value(emitting[material]);
    return hasher.value();
}

PreparedAreaLights prepare_area_lights(const Scene& scene, const Geometry& geometry, const MeshTrees& trees,
                                       std::span<const std::uint32_t> shape_materials) {
    if (shape_materials.empty() || std::ranges::none_of(scene.materials, emits)) return {};
    AreaLightList list(scene, geometry, trees, shape_materials);
    list.add_round_shapes();
    list.add_triangles();
    return list.with_cdf();
}

}  // namespace ibl
