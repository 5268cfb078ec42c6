#pragma once

#include <memory>
#include <vector>

#include "image/image.hpp"
#include "shared/environment.h"

namespace ibl {

/// What the kernels need to pick directions towards a map's light, in two reads. A table of distributions needs two
/// searches, and an alias table loses the samples' stratification.
///
/// The map is cut into a list of slots (prepare/map_slots.hpp). For each facing of kernels/shared/environment.h that
/// list is cut into runs, which are short where the slots lie in front of the surface. A sample takes a run, a slot in
/// it and a point in that, all evenly. Runs and slots cover everything, so a poor cut could add noise but never bias.
struct MapSampling {
    std::unique_ptr<kernel::MapTables> tables;
    std::vector<glm::vec4> slots;
    float importance_floor = 0;
    int sampled_rows = 0;  ///< from the top; 0 if the map is not worth sampling
};

/// `upper_half_only` leaves out the lower half, but for its first row: lookups just over the horizon still see that.
inline int rows_in_sight(const Image& map, bool upper_half_only) {
    return upper_half_only ? map.height / 2 + 1 : map.height;
}

MapSampling build_map_sampling(const Image& map, bool upper_half_only, std::size_t slot_count = kernel::COARSE_SLOTS);

}  // namespace ibl
