#pragma once

#include <memory>
#include <string>

#include "scene/model.hpp"

namespace ibl {

/// Catmull-Clark's, or Loop's where there are only triangles. Parts that lie in the same axes are one surface. While
/// anybody holds the result, this gives the same one. Throws an InputError that starts with `name`.
std::shared_ptr<const Model> subdivided(const std::shared_ptr<const Model>& model, int levels, const std::string& name);

}  // namespace ibl
