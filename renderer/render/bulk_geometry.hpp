#pragma once

#include <optional>

#include "device/device.hpp"
#include "prepare/geometry.hpp"

/// Work on all of a scene's points at once, by the compute passes.
namespace ibl {

/// Moves points with the tiled matrix product.
PointMover point_mover(Device& device);

struct Bounds {
    glm::dvec3 min{0};
    glm::dvec3 max{0};
};

/// The box around all shapes but the planes, in the scene's coordinates. Nothing if there is no such shape.
std::optional<Bounds> scene_bounds(Device& device, const Geometry& geometry);

}  // namespace ibl
