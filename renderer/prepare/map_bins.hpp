#pragma once

#include <memory>

#include "image/image.hpp"
#include "shared/guiding.h"

namespace ibl {

/// A map, cut along the bins in which a guide sorts directions. The guide picks a bin, and its slots do the rest.
struct BinnedMap {
    std::unique_ptr<kernel::MapBins> bins;
    glm::vec4 texel_to_bin{0};  ///< see kernel::Guiding
};

BinnedMap cut_into_bins(const Image& map);

}  // namespace ibl
