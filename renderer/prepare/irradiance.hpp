#pragma once

#include <memory>

#include "image/image.hpp"
#include "shared/environment.h"

namespace ibl {

/// What the map gives a surface with nothing in the way, before its intensity.
std::unique_ptr<kernel::Irradiance> tabulate_irradiance(const Image& map);

}  // namespace ibl
