#pragma once

#include <vector>

#include "ibl/bake.hpp"

namespace ibl {

/// The size and the roughness of each specular level, as the options' engine expects them. Throws InputError.
std::vector<BakedLevel> plan_levels(const BakeOptions& options);

}  // namespace ibl
