#pragma once

#include <vector>

#include "scene/scene.hpp"
#include "shared/punctual.h"

namespace ibl {

/// See kernels/light/punctual.cl. Lights that give nothing are left out.
struct PreparedPunctualLights {
    std::vector<kernel::PunctualLight> list;
    double light = 0;  ///< roughly the irradiance that they give around the camera's target
};

PreparedPunctualLights prepare_punctual_lights(const Scene& scene, const glm::dvec3& origin);

}  // namespace ibl
