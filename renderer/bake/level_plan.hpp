#pragma once

#include <vector>

#include "ibl/bake.hpp"

namespace ibl {

/// The size and the roughness of each specular level, as the options' engine expects them. Throws InputError.
std::vector<BakedLevel> plan_levels(const BakeOptions& options);

/// Those of the engine's own file, whose loader may take no others. None if it has no such file.
std::vector<BakedLevel> plan_engine_levels(const BakeOptions& options);

}  // namespace ibl
