#pragma once

#include "loader/scene_loader.hpp"
#include "loader/subject.hpp"

namespace ibl::loader {

/// Aims the camera at the scene's meshes from where they fill the picture however they are turned, but for what the
/// overrides have set.
void frame_meshes(Scene& scene, Subject& subject, const std::vector<Override>& overrides);

/// Gives the scene a model's camera, but for what the overrides have set. It is focused as far away as the middle of
/// the meshes. Gives false if the overrides leave it no direction.
bool look_through(const Model::Camera& source, Scene& scene, Subject& subject, const std::vector<Override>& overrides);

}  // namespace ibl::loader
