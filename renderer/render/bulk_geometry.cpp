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
    std::span<const float> rows;
    std::size_t stride;
    glm::ivec3 reach_column;
};

template <class Vector>
std::span<const float> floats_of(std::span<Vector> vectors) {
    return {reinterpret_cast<const float*>(vectors.data()), vectors.size_bytes() / sizeof(float)};
}

void grow_on_host(const Reaches& shapes, Bounds& bounds) {
    for (std::size_t row = 0; row < shapes.rows.size(); row += shapes.stride) {
        for (int axis = 0; axis < 3; ++axis) {
            const float center = shapes.rows[row + axis];
            const float reach = shapes.rows[row + shapes.reach_column[axis]];
            bounds.min[axis] = std::min<double>(bounds.min[axis], center - reach);
            bounds.max[axis] = std::max<double>(bounds.max[axis], center + reach);
        }
    }
}

/// min(centre - reach) and max(centre + reach) along each axis.
void grow(Device& device, const Reaches& shapes, Bounds& bounds) {
    constexpr std::size_t fewest_worth_a_kernel = 256;
    const std::size_t count = shapes.rows.size() / shapes.stride;
    if (count < fewest_worth_a_kernel) {
        grow_on_host(shapes, bounds);
        return;
    }
    const Memory rows = device.borrow(shapes.rows);
    for (int axis = 0; axis < 3; ++axis) {
        const auto sides = [&](float sign) {
            const Expression side{.kind = Expression::Kind::a_plus_c,
                                  .offset = static_cast<std::size_t>(axis),
                                  .stride = shapes.stride,
                                  .c_offset = static_cast<std::size_t>(shapes.reach_column[axis]),
                                  .c_stride = shapes.stride,
                                  .c_factor = sign};
            return reduce(device, side, count, rows, rows);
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
    grow(device, {floats_of(std::span(geometry.spheres)), 4, {3, 3, 3}}, bounds);
    std::vector<glm::vec3> boxes;
    const auto add = [&](const Box& box) { boxes.insert(boxes.end(), {box.center(), box.high - box.center()}); };
    for (const kernel::Placement& ellipsoid : geometry.ellipsoids) add(box_around_ellipsoid(ellipsoid));
    for (const BvhItem& instance : geometry.instances.traced) add(instance.box);
    grow(device, {floats_of(std::span(boxes)), 6, {3, 4, 5}}, bounds);
    if (bounds.min.x > bounds.max.x) return std::nullopt;
    return Bounds{bounds.min + geometry.origin, bounds.max + geometry.origin};
}

}  // namespace ibl
