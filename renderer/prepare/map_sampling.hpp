#pragma once

#include <vector>

#include <glm/vec4.hpp>

#include "image/image.hpp"

namespace ibl {

/// A map cut into MAP_SLOTS rectangles of about equal importance: tiny on a sun, wide where it is dark. The kernels
/// pick one with a single read, where a table of distributions needs two searches and an alias table loses the
/// samples' stratification. The rectangles cover the whole map, so a poor cut could add noise but never bias.
struct MapSampling {
    std::vector<glm::vec4> slots;  ///< left, top, width and height in uv, with neighbours next to each other
    float importance_floor = 0;    ///< see kernel::Environment
    float importance_scale = 0;
};

MapSampling build_map_sampling(const Image& map);

}  // namespace ibl
