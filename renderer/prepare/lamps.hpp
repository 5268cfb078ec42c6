#pragma once

#include <span>

#include "prepare/geometry.hpp"
#include "shared/lamp.h"

namespace ibl {

/// See kernels/light/lamp.cl. Both are empty if the scene has no lamp.
struct PreparedLamps {
    BulkVector<kernel::Lamp> list;
    BulkVector<float> odds;
};

PreparedLamps prepare_lamps(const Geometry& geometry, std::span<const Material> materials);

}  // namespace ibl
