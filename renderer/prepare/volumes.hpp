#pragma once

#include "prepare/geometry.hpp"
#include "shared/volume.h"

namespace ibl {

struct PreparedVolumes {
    BulkVector<int> shape_ranks;
    BulkVector<kernel::Volume> list;
};

/// Ranks the shapes that bound a volume: by priority, then the smaller bounding box, then the earlier in the scene.
PreparedVolumes prepare_volumes(const Scene& scene, const Geometry& geometry, const MeshTrees& trees);

}  // namespace ibl
