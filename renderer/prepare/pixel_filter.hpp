#pragma once

#include <vector>

#include "scene/scene.hpp"

namespace ibl {

/// The table of kernels/camera/filter.cl: entry i is the offset, in pixels, below which i / FILTER_SEGMENTS of the
/// filter's weight lies.
std::vector<float> inverse_filter_distribution(PixelFilter filter);

}  // namespace ibl
