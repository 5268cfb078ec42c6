#pragma once

#include "prepare/geometry.hpp"

namespace ibl {

/// Builds what lets a ray find the shapes: clusters for up to a few hundred spheres and ellipsoids, and a tree for more
/// of them and for meshes.
void index_shapes(Geometry& geometry);

}  // namespace ibl
