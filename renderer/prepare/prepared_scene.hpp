#pragma once

#include <vector>

#include "prepare/geometry.hpp"
#include "prepare/lamps.hpp"
#include "prepare/textures.hpp"
#include "scene/scene.hpp"
#include "shared/material.h"
#include "shared/settings.h"

namespace ibl {

/// What a scene needs of the kernels. They are built once for each combination.
struct Features {
    bool ellipsoids = false;
    bool tree = false;
    bool meshes = false;
    bool textures = false;
    bool cutouts = false;
    bool pbr = false;
    bool transmission = false;
    bool coat = false;
    bool smooth_glass = false;
    bool rough_glass = false;
    bool emission = false;
    bool lamps = false;
    bool catcher = false;
    bool lens = false;
};

/// A scene as the flat arrays that the kernels read.
struct PreparedScene {
    kernel::Settings settings{};  ///< but for what depends on the map's texels
    Geometry geometry;
    PreparedTextures textures;
    PreparedLamps lamps;
    std::vector<kernel::Material> materials;
    std::vector<float> filter;
    Features features;
    bool above_ground = false;  ///< a level plane hides the map's lower half, which is then not sampled
    Integrator integrator = Integrator::path;
};

PreparedScene prepare_scene(const Scene& scene, const PointMover& move_points);

}  // namespace ibl
