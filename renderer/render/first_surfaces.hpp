#pragma once

#include "ibl/observer.hpp"
#include "ibl/picture.hpp"
#include "render/stage.hpp"

namespace ibl {

/// What each pixel sees first. It is traced apart from the picture, so asking for it changes no sample.
struct FirstSurfaces {
    BulkVector<float> albedo;  ///< three values a pixel
    BulkVector<float> normal;  ///< likewise
    BulkVector<float> depth;
    BulkVector<int> shape;  ///< in the order of `Geometry::index`; negative on a miss
};

enum class SurfaceUse { layers, denoiser_guides };

/// Builds the kernel ahead of its use, so that this is not timed as rendering.
void build_first_surfaces(const Stage& stage);

/// `samples` are the picture's. Only the rows of `region` are written, and not all of those if the observer cancels.
FirstSurfaces trace_first_surfaces(const Stage& stage, unsigned samples, SurfaceUse use, const PixelRegion& region,
                                   const Observer& observer);

}  // namespace ibl
