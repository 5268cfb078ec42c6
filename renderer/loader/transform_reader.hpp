#pragma once

#include <glm/mat4x4.hpp>

#include "loader/value.hpp"

namespace ibl::loader {

/// `parent` times the transform that `value` gives. After a fault, just `parent`. With `may_flatten`, it may
/// press space into a plane.
glm::dmat4 read_transform(const Value& value, const glm::dmat4& parent, bool may_flatten);

/// Four rows of four.
glm::dmat4 read_matrix(const Value& rows);

bool flattens_space(const glm::dmat4& transform);

}  // namespace ibl::loader
