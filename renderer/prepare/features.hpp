#pragma once

#include <map>
#include <string>

#include "prepare/geometry.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// What a scene needs of the kernels, as the macros that they are built with: once for each combination.
using Features = std::map<std::string, int>;

/// With the parameters' places, and the size of a material that has room for all that are in use.
Features features_of_materials(std::span<const Material> materials);

Features features_of_geometry(const Geometry& geometry);

/// For kernels that find surfaces but light none, so that fewer builds are needed.
Features without_lighting(Features features);

/// Such a build is slower, but serves any scene.
void turn_on_everything(Features& features);

}  // namespace ibl
