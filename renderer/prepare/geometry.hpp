#pragma once

#include <cstdint>

#include "core/bulk_vector.hpp"
#include "scene/scene.hpp"
#include "shared/geometry.h"

namespace ibl {

struct Geometry {
    BulkVector<glm::vec4> spheres;
    BulkVector<kernel::Ground> grounds;
    BulkVector<std::uint32_t> shape_materials;  ///< for each shape, in the order of kernel::ShapeCounts

    kernel::ShapeCounts counts() const {
        return {.spheres = static_cast<int>(spheres.size()), .grounds = static_cast<int>(grounds.size())};
    }
};

/// Positions come out relative to `origin`.
Geometry prepare_geometry(const Scene& scene, const glm::dvec3& origin);

}  // namespace ibl
