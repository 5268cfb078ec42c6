#include "prepare/placement.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace ibl {

BulkVector<glm::vec4> moved_points(std::size_t count, const std::function<glm::dvec3(std::size_t)>& point,
                                   const glm::dmat4& transform, const PointMover& move_points) {
    // Fewer are moved faster than a kernel is launched.
    constexpr std::size_t fewest_for_a_launch = 256;
    BulkVector<glm::vec4> points(count);
    if (count < fewest_for_a_launch || glm::dmat3(transform) == glm::dmat3(1)) {
        for (std::size_t i = 0; i < count; ++i) points[i] = {moved(transform, point(i)), 1};
        return points;
    }
    // Taken from the point that lands on the origin, so that floats lose no more than the result must.
    const glm::dvec3 pivot = moved(glm::inverse(transform), glm::dvec3(0));
    for (std::size_t i = 0; i < count; ++i) points[i] = {point(i) - pivot, 1};
    move_points(glm::mat4(glm::translate(transform, pivot)), points);
    return points;
}

kernel::Placement placement_of(const glm::dmat4& transform) {
    const glm::dmat3 rows = glm::transpose(glm::inverse(glm::dmat3(transform)));
    return {{{rows[0], transform[3].x}, {rows[1], transform[3].y}, {rows[2], transform[3].z}}};
}

Box box_around(const glm::dvec3& center, const glm::dvec3& reach) {
    const glm::dvec3 widened = reach + (reach + glm::abs(center)) * 0x1p-21;
    return {center - widened, center + widened};
}

Box box_around_ellipsoid(const kernel::Placement& ellipsoid) {
    const auto& [x, y, z] = ellipsoid.rows;
    const glm::dmat3 rows = glm::inverse(glm::dmat3(glm::dvec3(x), glm::dvec3(y), glm::dvec3(z)));
    return box_around({x.w, y.w, z.w}, {glm::length(rows[0]), glm::length(rows[1]), glm::length(rows[2])});
}

Box moved_box(const glm::dmat4& transform, const Box& box) {
    const glm::dvec3 center = (glm::dvec3(box.low) + glm::dvec3(box.high)) / 2.0;
    const glm::dvec3 half = glm::dvec3(box.high) - center + glm::abs(center) * 0x1p-21;
    glm::dvec3 reach(0);
    for (int axis = 0; axis < 3; ++axis) reach += glm::abs(glm::dvec3(transform[axis])) * half[axis];
    return box_around(moved(transform, center), reach);
}

}  // namespace ibl
