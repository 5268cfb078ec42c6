#pragma once

#include <span>

#include "prepare/geometry.hpp"
#include "shared/area_light.h"

namespace ibl {

/// See kernels/light/area.cl. Both are empty if the scene has no area light.
struct PreparedAreaLights {
    BulkVector<kernel::AreaLight> list;
    BulkVector<float> probability;
    double power = 0;          ///< the integral of their luminance over their area
    double squared_power = 0;  ///< of its square
};

/// A hash of all that `prepare_area_lights` reads, beside the geometry.
std::uint64_t inputs_of_area_lights(std::span<const Material> materials,
                                    std::span<const std::uint32_t> shape_materials);

/// Without `shape_materials` there are none.
PreparedAreaLights prepare_area_lights(const Scene& scene, const Geometry& geometry, const MeshTrees& trees,
                                       std::span<const std::uint32_t> shape_materials);

}  // namespace ibl
