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

/// The stack that the camera's paths begin with.
std::vector<int> ranks_around_camera(const Scene& scene, const Geometry& geometry, const MeshTrees& trees,
                                     const PreparedVolumes& volumes);

}  // namespace ibl
