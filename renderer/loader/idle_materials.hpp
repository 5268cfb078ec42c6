#pragma once

#include "loader/value.hpp"
#include "scene/scene.hpp"

namespace ibl::loader {

/// Where a scene has a model, an entry of `materials` that no object names was likely meant to replace one of the
/// model's. Warns of each that replaces none.
void warn_of_idle_materials(const Value& materials, const Scene& scene);

}  // namespace ibl::loader
