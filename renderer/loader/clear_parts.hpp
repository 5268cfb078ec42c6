#pragma once

#include "scene/material.hpp"
#include "scene/mesh.hpp"

namespace ibl::loader {

/// Whether the material's alpha lets every ray through, all over the mesh. Without one, over any shape.
bool shows_nowhere(const Material& material, const Mesh* mesh);

}  // namespace ibl::loader
