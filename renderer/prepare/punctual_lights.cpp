#include "prepare/punctual_lights.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include "prepare/enclosures.hpp"

namespace ibl {
namespace {

glm::vec4 cone_of(const PunctualLight& light) {
    if (light.type != LightType::spot) return {0, 0, 0, 1};
    constexpr double least_fade = 0.001;  // the extension's
    const double rim = std::cos(light.outer_cone);
    return glm::dvec4(-glm::normalize(light.direction), -rim) / std::max(std::cos(light.inner_cone) - rim, least_fade);
}

double light_near_target(const PunctualLight& light, const Camera& camera) {
    const double strength = luminance(light.color) * light.intensity;
    if (light.type == LightType::directional) return strength;
    const double view = glm::distance(camera.position, camera.target) / 4;
    return strength / (std::pow(glm::distance(light.position, camera.target), 2) + view * view);
}

}  // namespace

PreparedPunctualLights prepare_punctual_lights(const Scene& scene, const Geometry& geometry, const MeshTrees& trees) {
    PreparedPunctualLights prepared;
    std::vector<double> amounts;
    for (const PunctualLight& given : scene.lights) {
        const PunctualLight light = given.is_in_model ? given.moved_by(scene.posed(glm::dmat4(1))) : given;
        const double amount = light_near_target(light, scene.camera);
        if (!(amount > 0)) continue;
        const bool is_far = light.type == LightType::directional;
        const double index = is_far ? 1 : index_within(volumes_around(light.position, scene, geometry, trees));
        prepared.list.push_back({.place = is_far ? glm::dvec4(-glm::normalize(light.direction), 0)
                                                 : glm::dvec4(light.position - geometry.origin, 1),
                                 .color = glm::dvec4(glm::dvec3(light.color) * light.intensity,
                                                     light.range && !is_far ? 1 / *light.range : 0),
                                 .cone = cone_of(light),
                                 .photon = {0, 0, 1 / (index * index), 0}});
        prepared.is_any_in_glass = prepared.is_any_in_glass || index != 1;
        amounts.push_back(amount);
        prepared.names.push_back(light.name);
        prepared.light += amount;
        prepared.color += light.color * static_cast<float>(amount / luminance(light.color));
    }
    // A dim light may still be the only one near some glass, so a quarter of the photons are shared evenly.
    double before = 0;
    for (std::size_t i = 0; i < amounts.size(); ++i) {
        const double probability = 0.75 * amounts[i] / prepared.light + 0.25 / static_cast<double>(amounts.size());
        prepared.list[i].photon = {probability, before, prepared.list[i].photon.z, 0};
        before += probability;
    }
    return prepared;
}

}  // namespace ibl
