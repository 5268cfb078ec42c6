#pragma once

#include <span>
#include <string>
#include <vector>

#include "prepare/geometry.hpp"

namespace ibl {

/// The names of a scene's light groups, by their numbers in the kernels. Throws InputError if they cannot be layers.
std::vector<std::string> find_light_groups(const Scene& scene);

/// That of the others, if no group has the name.
int light_group_called(std::string_view name, std::span<const std::string> groups);

/// In the order of `Geometry::index`.
BulkVector<std::uint32_t> light_groups_of_shapes(const Scene& scene, const Geometry& geometry,
                                                 std::span<const std::string> groups);

}  // namespace ibl
