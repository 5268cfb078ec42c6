#include "loader/bodies.hpp"

#include <algorithm>
#include <cmath>

#include "loader/bounds.hpp"
#include "scene/material_traits.hpp"
#include "scene/outer_points.hpp"

namespace ibl::loader {
namespace {

constexpr float usual_radius = 0.01F;

void reset(Material& material, std::initializer_list<Parameter> parameters) {
    for (const Parameter parameter : parameters)
        material.set(parameter, parameter->initial).set_texture(parameter, std::nullopt);
}

/// Glass that does not bend light is no obstacle to shadow rays either, as a clear wall.
Material as_bare_volume(const Material& glass) {
    Material bare(MaterialType::pbr);
    for (const ParameterRow& row : parameter_table) {
        if (row.kind == ParameterKind::color) {
            bare.set(row, glass.color(row));
        } else {
            bare.set(row, glass.number(row));
        }
        if (const Texture* texture = glass.texture(row)) bare.set_texture(row, *texture);
    }
    reset(bare, {"roughness", "dispersion"});
    return bare.set("transmission", 1).set("specular", 0);
}

void drop_idle_keys(Material& material) {
    const bool is_volume = material.type() == MaterialType::glass || material.number("solid") != 0;
    if (!is_volume || material.is_initial("attenuation_distance") || material.is_initial("scatter_color"))
        reset(material, {"scatter_color", "scatter_anisotropy"});
    if (material.number("subsurface") == 0) reset(material, {"subsurface_radius", "radius_is_relative"});
    if (scatters_inside(material) && material.type() == MaterialType::glass && material.number("ior") == 1 &&
        material.is_initial("priority") && !emits(material))
        material = as_bare_volume(material);
}

bool has_body(const Material& material) { return scatters_inside(material) || material.number("subsurface") > 0; }

bool needs_size(const Material& material) { return has_body(material) || !material.is_initial("distance_is_relative"); }

/// `size` is the longest side of the object's box, or nothing for a plane, whose lengths go by one unit.
Material sized(Material material, std::optional<float> size) {
    const float unit = size.value_or(1);
    if (!material.is_initial("distance_is_relative"))
        material.set("attenuation_distance", material.number("attenuation_distance") * unit);
    if (!material.is_initial("radius_is_relative"))
        material.set("subsurface_radius", material.color("subsurface_radius") * unit);
    if (material.number("subsurface") > 0 && material.is_initial("subsurface_radius"))
        material.set("subsurface_radius", usual_radius * unit);
    reset(material, {"distance_is_relative", "radius_is_relative"});
    if (has_body(material)) material.set("body_size", size ? 2 * unit : static_cast<float>(limits::largest_length));
    return material;
}

}  // namespace

void settle_bodies(Scene& scene, const Scene& measured) {
    for (Material& material : scene.materials) drop_idle_keys(material);
    if (std::ranges::none_of(scene.materials, needs_size)) return;

    std::map<std::uint32_t, Bounds> bounds;
    for (const Sphere& sphere : scene.spheres) {
        if (!needs_size(scene.materials[sphere.material])) continue;
        const glm::dmat3 rows = glm::transpose(glm::dmat3(scene.transforms[sphere.transform]));
        const glm::dvec3 reach =
            sphere.radius * glm::dvec3(glm::length(rows[0]), glm::length(rows[1]), glm::length(rows[2]));
        bounds[sphere.id] = {-reach, reach};
    }
    for (const MeshInstance& use : measured.instances) {
        for (const glm::vec3& corner : OuterPoints::of(*measured.meshes[use.mesh]).corners())
            bounds[use.id].grow(glm::dvec3(measured.transforms[use.transform] * glm::dvec4(corner, 1)));
    }

    // The first object keeps its material's number, and one of another size gets a copy.
    const std::vector<Material> given = scene.materials;
    std::map<std::pair<std::uint32_t, std::optional<float>>, std::uint32_t> numbers;
    std::vector<bool> is_taken(given.size());
    const auto settle = [&](Object& object) {
        if (!needs_size(given[object.material])) return;
        std::optional<float> size;
        if (const auto box = bounds.find(object.id); box != bounds.end()) {
            const glm::dvec3 sides = box->second.high - box->second.low;
            size = static_cast<float>(std::max({sides.x, sides.y, sides.z}));
        }
        const auto [entry, is_new] = numbers.try_emplace({object.material, size}, object.material);
        if (is_new) {
            if (is_taken[object.material]) entry->second = static_cast<std::uint32_t>(scene.materials.size());
            is_taken[object.material] = true;
            scene.materials.resize(std::max<std::size_t>(scene.materials.size(), entry->second + 1));
            scene.materials[entry->second] = sized(given[object.material], size);
        }
        object.material = entry->second;
    };
    std::ranges::for_each(scene.spheres, settle);
    std::ranges::for_each(scene.planes, settle);
    std::ranges::for_each(scene.instances, settle);
}

}  // namespace ibl::loader
