#include "prepare/area_lights.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include <glm/matrix.hpp>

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

class AreaLightList {
public:
    AreaLightList(const Geometry& geometry, const MeshTrees& trees, std::span<const float> brightness)
        : geometry_(geometry), trees_(trees), brightness_(brightness), weights_(brightness.size()) {}

    void add_round_shapes() {
        const auto add_round = [&](int shape, double radius) {
            weights_[shape] = brightness(shape) * 4 * std::numbers::pi * radius * radius;
            add(shape, 0, weights_[shape]);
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
            if (!merged &&
                (brightness(first_shape + traced.index) == 0 || powers_.size() + (end - first) > most_lights))
                continue;
            for (int triangle = first; triangle < end; ++triangle) {
                const int instance = merged ? trees_.sources[triangle].instance : static_cast<int>(traced.index);
                const double level = brightness(first_shape + instance);
                if (level == 0) continue;
                if (add(first_shape + instance, triangle, level * triangle_area(trees_, tree, triangle)))
                    weights_[first_shape + instance] = level;
            }
        }
    }

    PreparedAreaLights with_cdf() {
        if (lights_.list.empty()) return {};
        double before = 0;
        for (std::size_t i = 0; i < powers_.size(); ++i) {
            lights_.list[i].cdf = static_cast<unsigned>(std::min(before / lights_.power * 0x1p32, 0x1p32 - 1));
            before += powers_[i];
        }
        lights_.probability.resize(weights_.size());
        std::ranges::transform(weights_, lights_.probability.begin(),
                               [&](double weight) { return static_cast<float>(weight / lights_.power); });
        return std::move(lights_);
    }

private:
    double brightness(std::size_t shape) const { return brightness_[shape]; }

    bool add(int shape, int triangle, double power) {
        if (!(power > 0)) return false;
        lights_.list.push_back({0, shape, triangle});
        powers_.push_back(power);
        lights_.power += power;
        lights_.squared_power += power * brightness(shape);
        return true;
    }

    const Geometry& geometry_;
    const MeshTrees& trees_;
    std::span<const float> brightness_;
    std::vector<double> weights_;  ///< for each shape: its power, or for a mesh its power over a unit of area
    std::vector<double> powers_;
    PreparedAreaLights lights_;
};

}  // namespace

std::vector<float> brightness_of_shapes(std::span<const Material> materials,
                                        std::span<const std::uint32_t> shape_materials) {
    if (std::ranges::none_of(materials, emits)) return {};
    std::vector<float> brightness(shape_materials.size());
    std::ranges::transform(shape_materials, brightness.begin(),
                           [&](std::uint32_t i) { return luminance(materials[i].color("emission")); });
    return brightness;
}

PreparedAreaLights prepare_area_lights(const Geometry& geometry, const MeshTrees& trees,
                                       std::span<const float> brightness) {
    if (brightness.empty()) return {};
    AreaLightList list(geometry, trees, brightness);
    list.add_round_shapes();
    list.add_triangles();
    return list.with_cdf();
}

}  // namespace ibl
