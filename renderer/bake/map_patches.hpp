#pragma once

#include "image/image.hpp"
#include "shared/bake.h"

namespace ibl {

/// A map as kernels/bake/prefilter.cl sums it.
struct MapPatches {
    BulkVector<kernel::MapPatch> list;
    Color floor{0};  ///< the radiance that comes from everywhere. The patches hold only what is above it
    float unit = 1;  ///< their light is in these units, so that no sum leaves a float's range
};

/// Fine enough for lobes of `least_alpha` and wider; bright parts go down to single texels. The map is turned so that
/// its left edge has the azimuth `first_azimuth`, from +X towards +Z. `mean` is its mean radiance.
MapPatches cut_into_patches(const Image& map, double first_azimuth, double least_alpha, double mean);

}  // namespace ibl
