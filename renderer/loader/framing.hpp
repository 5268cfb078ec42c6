#pragma once

#include "loader/scene_loader.hpp"

namespace ibl::loader {

/// Aims the camera at the scene's meshes from where they fill the picture however they are turned, but for what the
/// overrides have set.
void frame_meshes(Scene& scene, const std::vector<Override>& overrides);

}  // namespace ibl::loader
