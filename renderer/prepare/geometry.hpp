#pragma once

#include <cstdint>

#include "prepare/instances.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// What the camera decides of the geometry.
struct Viewpoint {
    glm::dvec3 origin{0};  ///< the point of the scene that positions are taken from
    /// The spheres that are so near, for their size, that rounding their centres would show. They become planes.
    std::vector<std::uint32_t> giants;
};

Viewpoint viewpoint_of(const Scene& scene);

/// Every shape but the planes, and the way to find them.
struct Geometry {
    glm::dvec3 origin{0};
    kernel::ShapeIndex index{};
    BulkVector<kernel::Cluster> clusters;
    BulkVector<glm::vec4> spheres;
    BulkVector<kernel::Placement> ellipsoids;
    Instances instances;
    BulkVector<kernel::BvhNode> nodes;
    BulkVector<std::uint32_t> scene_spheres;  ///< which of the scene's each sphere, ellipsoid and giant is
    double steps_of_dearest_ray = 0;          ///< see prepare/bvh.hpp

    int first_plane() const { return index.spheres + index.ellipsoids; }
    int first_instance() const { return first_plane() + index.planes; }
};

/// A hash of all that `prepare_geometry` reads, beside the trees.
std::uint64_t inputs_of_geometry(const Scene& scene, const Viewpoint& viewpoint);

Geometry prepare_geometry(const Scene& scene, const Viewpoint& viewpoint, const MeshTrees& trees,
                          const PointMover& move_points);

/// The giant spheres and then the planes. They are stored from near the camera, so they change as it moves.
std::vector<kernel::Plane> prepare_planes(const Scene& scene, const Viewpoint& viewpoint);

/// One member of the scene's object, for each shape in the order of `Geometry::index`.
BulkVector<std::uint32_t> for_each_shape(const Scene& scene, const Geometry& geometry, std::uint32_t Object::*member);

}  // namespace ibl
