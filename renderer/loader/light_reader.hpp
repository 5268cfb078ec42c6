#pragma once

#include <vector>

#include "loader/value.hpp"
#include "scene/light.hpp"

namespace ibl::loader {

/// Adds those of a scene's `lights`.
void read_lights(const Value& list, std::vector<PunctualLight>& lights);

}  // namespace ibl::loader
