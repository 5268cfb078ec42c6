#pragma once

#include <optional>
#include <span>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace ibl {

/// Triangles that cover an anticlockwise outline, as indices of its points. Nothing if it is so tangled that this would
/// take many seconds.
std::optional<std::vector<glm::uvec3>> clip_ears(std::span<const glm::dvec2> outline);

}  // namespace ibl
