#include "model/gltf/lights.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include "core/limits.hpp"

namespace ibl::gltf {
namespace {

const tinygltf::Value& punctual_member(const tinygltf::ExtensionMap& extensions, std::string_view key) {
    return member(extension(extensions, "KHR_lights_punctual"), key);
}

PunctualLight read_light(const GltfDocument& document, int index) {
    const tinygltf::Value& list = punctual_member(document.content().extensions, "lights");
    if (index < 0 || static_cast<std::size_t>(index) >= list.ArrayLen())
        document.fail(fmt::format("light {} is out of range: the file has {}", index, list.ArrayLen()));
    const tinygltf::Value& source = list.Get(index);
    const auto text = [&](const std::string& key) {
        return member(source, key).IsString() ? source.Get(key).Get<std::string>() : std::string();
    };
    const auto type = std::ranges::find(light_type_names, text("type")) - light_type_names.begin();
    if (type == std::ssize(light_type_names))
        document.fail(fmt::format("the type of light {} is not directional, point or spot", index));

    PunctualLight light{
        .type = static_cast<LightType>(type), .name = text("name"), .direction = {0, 0, -1}, .is_in_model = true};
    if (const tinygltf::Value& color = member(source, "color"); color.ArrayLen() >= 3) {
        for (int i = 0; i < 3; ++i)
            light.color[i] = static_cast<float>(std::clamp(number_or(color.Get(i), 1), 0.0, 1.0));
    }
    light.intensity = std::clamp<double>(number_or(member(source, "intensity"), 1), 0, limits::largest_radiance);
    if (const double range = number_or(member(source, "range"), 0); range > 0)
        light.range = std::max<double>(range, limits::smallest_length);
    const tinygltf::Value& spot = member(source, "spot");
    light.outer_cone =
        std::clamp(number_or(member(spot, "outerConeAngle"), light.outer_cone), 0.0, std::numbers::pi / 2);
    light.inner_cone = std::clamp(number_or(member(spot, "innerConeAngle"), 0), 0.0, light.outer_cone);
    return light;
}

}  // namespace

std::vector<PunctualLight> read_lights(const GltfDocument& document, const NodeTrees& trees) {
    const auto has_light = [](const tinygltf::Node& node) {
        return punctual_member(node.extensions, "light").IsNumber();
    };
    std::vector<PunctualLight> lights;
    for (const auto& [node, transform, axes, is_visible] : trees.shown(has_light)) {
        if (std::ssize(lights) == limits::lights)
            document.fail(fmt::format("it has more than the limit of {} lights", limits::lights));
        const tinygltf::Node& owner = document.at(document.content().nodes, node, "node");
        PunctualLight light =
            read_light(document, index_in(punctual_member(owner.extensions, "light"))).moved_by(transform);
        // No scale puts a light out.
        if (glm::length(light.direction) <= 1e-6 * glm::length(axes[2])) light.direction = -axes[2];
        if (!std::isfinite(glm::length(light.position) + glm::length(light.direction)))
            document.fail(fmt::format("the transform of node {} is not finite", node));
        if (glm::length(light.direction) == 0) light.direction = {0, 0, -1};  // a matrix with parallel axes took it
        lights.push_back(light);
    }
    return lights;
}

}  // namespace ibl::gltf
