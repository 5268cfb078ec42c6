#pragma once

#include <optional>

#include "loader/model_cache.hpp"
#include "loader/value.hpp"
#include "scene/scene.hpp"

namespace ibl::loader {

/// Fills the scene's objects, their names and their materials from the sections `objects` and `materials`.
void read_objects(const std::optional<Value>& objects, const std::optional<Value>& materials, Scene& scene,
                  ModelCache& models);

}  // namespace ibl::loader
