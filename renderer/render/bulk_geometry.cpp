#include "render/bulk_geometry.hpp"

#include <algorithm>
#include <vector>

#include <glm/gtc/type_ptr.hpp>

#include "compute/matmul.hpp"
#include "compute/reduction.hpp"

namespace ibl {
namespace {

/// Rows of floats that begin with a centre and hold how far a shape reaches from it along each axis.
struct Reaches {
    Memory rows;
    std::size_t count;
    std::size_t stride;
    glm::ivec3 reach_column;
};

/// min(centre - reach) and max(centre + reach) along each axis.
void grow(Device& device, const Reaches& shapes, Bounds& bounds) {
    for (int axis = 0; axis < 3 && shapes.count > 0; ++axis) {
        const auto sides = [&](float sign) {
            const Expression side{.kind = Expression::Kind::a_plus_c,
                                  .offset = static_cast<std::size_t>(axis),
                                  .stride = shapes.stride,
                                  .c_offset = static_cast<std::size_t>(shapes.reach_column[axis]),
                                  .c_stride = shapes.stride,
                                  .c_factor = sign};
            return reduce(device, side, shapes.count, shapes.rows, shapes.rows);
        };
        bounds.min[axis] = std::min<double>(bounds.min[axis], sides(-1).min);
        bounds.max[axis] = std::max<double>(bounds.max[axis], sides(1).max);
    }
}

}  // namespace

PointMover point_mover(Device& device) {
    return [&device](const glm::mat4& matrix, std::span<glm::vec4> points) {
        // Points are rows here, which needs the transposed matrix, and that is how GLM's columns read row by row.
        const std::span values(glm::value_ptr(points.front()), 4 * points.size());
        multiply(device, values, std::span(glm::value_ptr(matrix), 16), values, {points.size(), 4, 4});
    };
}

std::optional<Bounds> scene_bounds(Device& device, const Geometry& geometry) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    Bounds bounds{glm::dvec3(infinity), glm::dvec3(-infinity)};
    grow(device, {device.borrow(geometry.spheres), geometry.spheres.size(), 4, {3, 3, 3}}, bounds);
    std::vector<glm::vec3> boxes;
    const auto add = [&](const Box& box) { boxes.insert(boxes.end(), {box.center(), box.high - box.center()}); };
    for (const kernel::Placement& ellipsoid : geometry.ellipsoids) add(box_around_ellipsoid(ellipsoid));
    for (const BvhItem& instance : geometry.instances.traced) add(instance.box);
    grow(device, {device.upload(boxes), boxes.size() / 2, 6, {3, 4, 5}}, bounds);
    if (bounds.min.x > bounds.max.x) return std::nullopt;
    return Bounds{bounds.min + geometry.origin, bounds.max + geometry.origin};
}

}  // namespace ibl
