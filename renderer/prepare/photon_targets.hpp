#pragma once

#include <span>

#include "prepare/geometry.hpp"
#include "shared/caustics.h"

namespace ibl {

/// See kernels/caustics/aim.cl.
struct PhotonTargets {
    BulkVector<kernel::PhotonTarget> list;
    BulkVector<float> densities;  ///< for each shape, of one photon over the area that it shows; -1 for a large one
    glm::vec4 view{0, 0, 0, 1};
    glm::vec4 image{0, 0, 0, 1};
    float large_probability = 0;
};

/// A shape that can cast a caustic. A plane has no box.
struct Caster {
    int shape = 0;
    std::optional<Box> box;
    bool is_sphere = false;
    bool is_clear = false;
    double strength = 1;  ///< about how much of the light that falls on it makes a caustic
    kernel::Plane plane{};
};

std::vector<Caster> find_casters(const Scene& scene, const Geometry& geometry, const MeshTrees& trees,
                                 std::span<const kernel::Plane> planes, std::span<const std::uint32_t> shape_materials);

/// Shares the photons out by how near each caster is to `receivers`, which are points that the camera sees.
PhotonTargets aim_photons(std::span<const Caster> casters, std::size_t shapes, std::span<const glm::vec3> receivers,
                          const glm::vec4& source, float least_radius);

/// The one of several points or directions that is nearest to their median.
glm::vec4 typical_source(std::span<const glm::vec4> sources);

}  // namespace ibl
