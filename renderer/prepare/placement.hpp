#pragma once

#include <functional>
#include <span>

#include <glm/mat4x4.hpp>

#include "core/bulk_vector.hpp"
#include "prepare/bvh.hpp"
#include "shared/geometry.h"

namespace ibl {

/// Multiplies many points by one matrix, in place.
using PointMover = std::function<void(const glm::mat4& matrix, std::span<glm::vec4> points)>;

inline glm::dvec3 moved(const glm::dmat4& transform, const glm::dvec3& point) {
    return transform * glm::dvec4(point, 1);
}

/// `point(i)` for each i below `count`, transformed: by `move_points` if they are many, else here.
BulkVector<glm::vec4> moved_points(std::size_t count, const std::function<glm::dvec3(std::size_t)>& point,
                                   const glm::dmat4& transform, const PointMover& move_points);

kernel::Placement placement_of(const glm::dmat4& transform);

/// Widened by more than rounding can move a shape.
Box box_around(const glm::dvec3& center, const glm::dvec3& reach);
Box box_around_ellipsoid(const kernel::Placement& ellipsoid);
Box moved_box(const glm::dmat4& transform, const Box& box);

}  // namespace ibl
