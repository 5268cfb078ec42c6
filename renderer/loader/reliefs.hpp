#pragma once

#include "ibl/observer.hpp"
#include "scene/scene.hpp"

namespace ibl::loader {

bool has_relief(const Scene& scene);

enum class ReliefDetail {
    outline,  ///< enough to frame the objects by, whatever the camera
    picture,
};

/// Turns all that has a `displacement` into meshes, and takes that key from the materials. Throws an InputError that
/// starts with `name`.
void raise_reliefs(Scene& scene, ReliefDetail detail, const std::string& name, const WarningSink& warn);

}  // namespace ibl::loader
