#include "prepare/photon_sources.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/geometric.hpp>

#include "scene/material_traits.hpp"

namespace ibl {
bool may_have_caustics(const Scene& scene, std::span<const std::uint32_t> shape_materials) {
    return scene.render.integrator == Integrator::path && scene.render.most_bounces() > 0 &&
           std::ranges::any_of(shape_materials,
                               [&](std::uint32_t material) { return casts_caustics(scene.materials[material]); });
}

double reach_of_area_lights(const Camera& camera) {
    return 1 / (4 * std::pow(glm::distance(camera.position, camera.target), 2));
}

std::optional<kernel::Caustics> weigh_sources(const Scene& scene, const kernel::Environment& environment,
                                              const BrightPart& map, const PreparedAreaLights& area_lights,
                                              const PreparedPunctualLights& punctual) {
    const double per_area = reach_of_area_lights(scene.camera);
    const double intensity = environment.intensity;
    const double all_light = map.all_light * intensity + area_lights.power * per_area + punctual.light;
    if (!(all_light > 0)) return std::nullopt;
    // A light's share of all the light, squared, over the solid angle that it fills: the noise of finding it by chance.
    const auto spikiness = [&](double squared_light) {
        constexpr double least_worthwhile = 1.5;  // an overcast sky has 0.2, a sun through leaves 5, a clear one 500
        const double value = squared_light / (all_light * all_light);
        return value < least_worthwhile ? 0 : value;
    };
    const double of_map = std::sqrt(spikiness(map.squared_light * intensity * intensity));
    const double of_area = std::sqrt(spikiness(area_lights.squared_power * per_area));
    const bool has_others = of_map + of_area > 0;
    if (!has_others && punctual.list.empty()) return std::nullopt;
    // Neither side may starve the other.
    const auto split = [](double one, double other) {
        if (one == 0 || other == 0) return one > 0 ? 1.0F : 0.0F;
        return static_cast<float>(std::clamp(one / (one + other), 0.2, 0.8));
    };
    const float punctual_probability = split(punctual.light, has_others ? std::abs(all_light - punctual.light) : 0);
    const float map_probability = (1 - punctual_probability) * split(of_map, of_area);
    kernel::Caustics caustics{.bright_excess = std::max(map.floor - environment.importance_floor, 0.0F),
                              .per_bright = map_probability > 0 ? static_cast<float>(1 / map.light) : 0,
                              .bright_radiance = map.floor * environment.intensity,
                              .typical_light = static_cast<float>(all_light / std::numbers::pi)};
    caustics.probabilities[kernel::LIGHT_MAP] = map_probability;
    caustics.probabilities[kernel::LIGHT_AREA] = 1 - punctual_probability - map_probability;
    caustics.probabilities[kernel::LIGHT_PUNCTUAL] = punctual_probability;
    return caustics;
}

}  // namespace ibl
