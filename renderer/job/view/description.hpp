#pragma once

#include <optional>
#include <span>

#include "job/view/wish.hpp"
#include "scene/picking.hpp"

/// What a page is told of a scene, and how its wishes become a scene's keys. `file` is the scene as a scene file.
namespace ibl::view {

/// All that the page has controls for, but materials.
Json describe_scene(const Scene& scene);

/// Where its material is set, and a control for each parameter. Null if the scene has no keys for it, as for the
/// ground.
Json describe_material(const Scene& scene, const Json& file, const Object& object, std::uint32_t model_material);

/// Makes the lights of a group so many times brighter. Nothing if the scene has no key for one of them.
std::optional<std::vector<Override>> overrides_for_gain(const Scene& scene, const Json& file, const std::string& group,
                                                        double gain);

/// For a POSIX shell.
std::string command_line(std::span<const std::string> words, std::span<const Override> overrides);

}  // namespace ibl::view
