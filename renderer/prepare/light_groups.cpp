#include "prepare/light_groups.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "image/light_layers.hpp"
#include "scene/material_traits.hpp"
#include "shared/film.h"

namespace ibl {
namespace {

std::set<std::uint32_t> emitting_objects(const Scene& scene) {
    std::set<std::uint32_t> ids;
    const auto add = [&](const auto& objects) {
        for (const Object& object : objects) {
            if (emits(scene.materials[object.material])) ids.insert(object.id);
        }
    };
    add(scene.spheres);
    add(scene.planes);
    add(scene.instances);
    return ids;
}

}  // namespace

std::vector<std::string> find_light_groups(const Scene& scene) {
    std::vector<std::string> groups{std::string(map_group), std::string(other_group)};
    const auto add = [&](const std::string& name) {
        const auto refuse = [&](std::string_view cause) {
            return InputError(
                fmt::format("--layers lights: the light {} cannot have a group: {}", in_quotes(name), cause));
        };
        if (name == map_group) throw refuse("that name is the map's; give it another");
        if (name.empty() || std::ranges::count(groups, name) > 0) return;
        constexpr std::size_t longest = 200;
        if (name.size() > longest || name.find('\0') != std::string::npos)
            throw refuse(fmt::format("an EXR cannot hold its name; give it a plain one of up to {} bytes", longest));
        if (groups.size() == kernel::MOST_LIGHT_GROUPS) {
            throw refuse(
                fmt::format("there may be at most {}, with map and other. Lights of one name share a group, and "
                            "those without a name go to other",
                            groups.size()));
        }
        groups.push_back(name);
    };
    for (const Panel& panel : scene.environment.panels) add(panel.name);
    for (const PunctualLight& light : scene.lights) add(light.name);
    const std::set<std::uint32_t> emitting = emitting_objects(scene);
    for (const ObjectName& object : scene.names) {
        if (emitting.contains(object.id)) add(object.name);
    }
    return groups;
}

int light_group_called(std::string_view name, std::span<const std::string> groups) {
    const auto found = std::ranges::find(groups, name);
    return found != groups.end() ? static_cast<int>(found - groups.begin()) : kernel::GROUP_OF_OTHERS;
}

BulkVector<std::uint32_t> light_groups_of_shapes(const Scene& scene, const Geometry& geometry,
                                                 std::span<const std::string> groups) {
    std::map<std::uint32_t, std::string_view> names;
    for (const ObjectName& object : scene.names) names[object.id] = object.name;
    BulkVector<std::uint32_t> numbers = for_each_shape(scene, geometry, &Object::id);
    for (std::uint32_t& number : numbers)
        number = light_group_called(names.contains(number) ? names[number] : "", groups);
    return numbers;
}

}  // namespace ibl
