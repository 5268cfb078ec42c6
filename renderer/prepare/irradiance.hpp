#pragma once

#include <vector>

#include "image/image.hpp"

namespace ibl {

/// The luminance that the map gives an open surface, for the normals of kernels/shared/environment.h, in the map's own
/// axes. It is exact for level ground.
std::vector<float> tabulate_irradiance(const Image& map);

}  // namespace ibl
