#pragma once

#include "prepare/geometry.hpp"
#include "shared/geometry.h"

namespace ibl {

/// One for each sphere, ellipsoid and plane. None if no material of theirs needs coordinates.
BulkVector<kernel::Chart> prepare_charts(const Scene& scene, const Geometry& geometry);

/// A plane's u, in its own axes: where X goes when Y is turned to `up` by the shortest arc. Straight down, that is
/// taken to be about X.
glm::dvec3 turned_x(const glm::dvec3& up);

}  // namespace ibl
