#pragma once

#include "prepare/mesh_trees.hpp"

namespace ibl {

/// The one-sided triangles that stay in a cutaway (kernels/material/sides.cl): those of closed pieces that face
/// outwards.
struct SolidFaces {
    BulkVector<std::uint32_t> bits;  ///< one for each triangle of the trees; empty if none is one-sided
    bool has_others = false;         ///< one-sided ones that do not stay
};

/// A hash of all that `find_solid_faces` reads, beside the trees.
std::uint64_t inputs_of_solid_faces(const Scene& scene);

SolidFaces find_solid_faces(const Scene& scene, const MeshTrees& trees);

}  // namespace ibl
