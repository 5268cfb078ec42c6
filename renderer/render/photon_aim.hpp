#pragma once

#include "render/stage.hpp"

namespace ibl {

/// A scene whose photons have a size, and are aimed at what lies near the camera's view.
struct AimedScene {
    PhotonTargets targets;  ///< which a CPU device reads in place
    DeviceScene scene;
    kernel::PhotonSets layout;  ///< how many photons a set has, and the size of its grid
};

/// For a stage that `traces_photons`. It looks where the camera's paths land, and where the light comes from.
AimedScene aim_photons_at_view(const Stage& stage);

}  // namespace ibl
