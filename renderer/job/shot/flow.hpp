#pragma once

#include "render/first_surfaces.hpp"

/// Where the point that each pixel's central ray meets is now, and where it will be seen next. Both are worked out in
/// doubles.
namespace ibl {

/// Three values a pixel.
BulkVector<float> positions_of(const FirstSurfaces& seen, const Scene& scene);

/// Two values a pixel. `stage` holds the scene. Throws InputError if the next frame cannot be made.
BulkVector<float> flow_of(const FirstSurfaces& seen, const Scene& scene, const Stage& stage);

}  // namespace ibl
