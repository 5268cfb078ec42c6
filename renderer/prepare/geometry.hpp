#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "core/bulk_vector.hpp"
#include "scene/scene.hpp"
#include "shared/geometry.h"

namespace ibl {

/// Multiplies many points by one matrix, in place.
using PointMover = std::function<void(const glm::mat4& matrix, std::span<glm::vec4> points)>;

struct Geometry {
    glm::dvec3 origin{0};  ///< the point of the scene that positions here are taken from
    BulkVector<glm::vec4> spheres;
    BulkVector<kernel::Ellipsoid> ellipsoids;
    BulkVector<kernel::Ground> grounds;
    BulkVector<std::uint32_t> shape_materials;  ///< for each shape, in the order of kernel::ShapeCounts

    kernel::ShapeCounts counts() const {
        return {.spheres = static_cast<int>(spheres.size()),
                .ellipsoids = static_cast<int>(ellipsoids.size()),
                .grounds = static_cast<int>(grounds.size())};
    }
};

Geometry prepare_geometry(const Scene& scene, const glm::dvec3& origin, const PointMover& move_points);

/// Half the sides of the box around an ellipsoid.
glm::vec3 half_extent(const kernel::Ellipsoid& ellipsoid);

inline glm::vec3 center_of(const kernel::Ellipsoid& ellipsoid) {
    return {ellipsoid.rows[0].w, ellipsoid.rows[1].w, ellipsoid.rows[2].w};
}

}  // namespace ibl
