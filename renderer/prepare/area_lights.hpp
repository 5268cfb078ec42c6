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

/// The luminance that each shape gives off. Empty if none does.
std::vector<float> brightness_of_shapes(std::span<const Material> materials,
                                        std::span<const std::uint32_t> shape_materials);

PreparedAreaLights prepare_area_lights(const Geometry& geometry, const MeshTrees& trees,
                                       std::span<const float> brightness);

}  // namespace ibl
