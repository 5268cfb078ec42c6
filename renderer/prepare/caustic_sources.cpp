#include "prepare/caustic_sources.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/geometric.hpp>

namespace ibl {
namespace {

/// Whether any light meets the facets of pbr's base.
bool has_facets(const Material& material) {
    return std::ranges::any_of(std::to_array<Parameter>({"specular", "metallic", "transmission", "iridescence"}),
                               [&](Parameter share) { return material.number(share) > 0; });
}

}  // namespace

bool casts_caustics(const Material& material) {
    constexpr float glossy = 0.45F;
    const auto is_glossy = [&](Parameter roughness) {
        return material.number(roughness) < glossy || material.texture(roughness) != nullptr;
    };
    switch (material.type()) {
    case MaterialType::mirror:
    case MaterialType::glass:
        return true;
    case MaterialType::pbr:
        if (material.number("solid") != 0 && material.number("transmission") > 0) return true;
        return (has_facets(material) && (is_glossy("roughness") || material.number("glossiness") > 0)) ||
               (material.number("clearcoat") > 0 && is_glossy("clearcoat_roughness"));
    default:
        return false;
    }
}

bool may_have_caustics(const Scene& scene, std::span<const std::uint32_t> shape_materials) {
    return scene.render.integrator == Integrator::path && scene.render.max_bounces > 0 &&
           std::ranges::any_of(shape_materials,
                               [&](std::uint32_t material) { return casts_caustics(scene.materials[material]); });
}

CausticSources weigh_sources(const Scene& scene, const BrightPart& map, const PreparedAreaLights& lamps,
                             const PreparedPunctualLights& punctual) {
    // Area lights are taken to be as far away as the camera.
    const double per_area = 1 / (4 * std::pow(glm::distance(scene.camera.position, scene.camera.target), 2));
    const double intensity = scene.environment.intensity;
    const double all_light = map.all_light * intensity + lamps.power * per_area + punctual.light;
    if (!(all_light > 0)) return {};
    // A light's share of all the light, squared, over the solid angle that it fills: the noise of finding it by chance.
    const auto spikiness = [&](double squared_light) {
        constexpr double least_worthwhile = 1.5;  // an overcast sky has 0.2, a sun through leaves 5, a clear one 500
        const double value = squared_light / (all_light * all_light);
        return value < least_worthwhile ? 0 : value;
    };
    const double of_map = std::sqrt(spikiness(map.squared_light * intensity * intensity));
    const double of_lamps = std::sqrt(spikiness(lamps.squared_power * per_area));
    const bool has_others = of_map + of_lamps > 0;
    if (!has_others && punctual.list.empty()) return {};
    // Neither side may starve the other.
    const auto split = [](double one, double other) {
        if (one == 0 || other == 0) return one > 0 ? 1.0F : 0.0F;
        return static_cast<float>(std::clamp(one / (one + other), 0.2, 0.8));
    };
    const float punctual_probability = split(punctual.light, has_others ? std::abs(all_light - punctual.light) : 0);
    const float map_probability = (1 - punctual_probability) * split(of_map, of_lamps);
    return {true, map_probability, 1 - punctual_probability - map_probability, punctual_probability,
            static_cast<float>(all_light / std::numbers::pi)};
}

}  // namespace ibl
