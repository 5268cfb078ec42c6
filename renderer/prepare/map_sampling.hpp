#pragma once

#include <vector>

#include <glm/vec4.hpp>

#include "image/image.hpp"

namespace ibl {

/// A map cut into MAP_SLOTS rectangles of about equal importance: tiny on a sun, wide where it is dark. The kernels
/// pick one with a single read, where a table of distributions needs two searches and an alias table loses the
/// samples' stratification. The rectangles cover the whole map, so a poor cut could add noise but never bias.
///
/// There is a cut for each facing of kernels/shared/environment.h, which favours the light in front of the surface.
struct MapSampling {
    /// Each facing's weight (kernels/light/environment.cl), and then each one's slots: left, top, width and height in
    /// texels, with neighbours next to each other.
    std::vector<glm::vec4> table;
    float importance_floor = 0;
    bool worth_sampling = false;
};

/// `above_ground` leaves out the lower half.
MapSampling build_map_sampling(const Image& map, bool above_ground);

}  // namespace ibl
