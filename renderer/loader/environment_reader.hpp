#pragma once

#include <vector>

#include "loader/highlights.hpp"
#include "loader/value.hpp"
#include "scene/scene.hpp"

namespace ibl::loader {

/// `highlights` receives the panels that have no direction until the camera and the objects are known.
Environment read_environment(const Value& value, std::vector<Highlight>& highlights);

}  // namespace ibl::loader
