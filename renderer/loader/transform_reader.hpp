#pragma once

#include <glm/mat4x4.hpp>

#include "loader/value.hpp"

namespace ibl::loader {

/// `parent` times the transform that `value` gives. After a fault, just `parent`.
glm::dmat4 read_transform(const Value& value, const glm::dmat4& parent);

}  // namespace ibl::loader
