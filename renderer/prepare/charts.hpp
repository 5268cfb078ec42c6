#pragma once

#include "prepare/geometry.hpp"
#include "shared/geometry.h"

namespace ibl {

/// One for each sphere, ellipsoid and plane. None if no material of theirs needs coordinates.
BulkVector<kernel::Chart> prepare_charts(const Scene& scene, const Geometry& geometry);

}  // namespace ibl
