#pragma once

#include <vector>

#include "prepare/geometry.hpp"
#include "shared/punctual.h"

namespace ibl {

/// See kernels/light/punctual.cl. Lights that give nothing are left out.
struct PreparedPunctualLights {
    std::vector<kernel::PunctualLight> list;
    std::vector<std::string> names;  ///< of those
    double light = 0;                ///< roughly the irradiance that they give around the camera's target
    Color color{0};                  ///< the same, in each channel
    bool is_any_in_glass = false;
};

PreparedPunctualLights prepare_punctual_lights(const Scene& scene, const Geometry& geometry, const MeshTrees& trees);

}  // namespace ibl
