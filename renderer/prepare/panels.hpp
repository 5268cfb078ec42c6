#pragma once

#include <span>
#include <vector>

#include "core/hash.hpp"
#include "image/image.hpp"
#include "scene/panel.hpp"
#include "shared/panel.h"

namespace ibl {

/// The width of a map whose texels are fine enough for the light of these panels.
int width_for_panels(std::span<const Panel> panels);

/// All that decides their light.
void add_panels(std::span<const Panel> panels, Hasher& hasher);

/// Adds their light to a map that is shifted by so many turns, and returns them as the kernels have them.
std::vector<kernel::Panel> paint_panels(std::span<const Panel> panels, double u_shift, Image& map);

}  // namespace ibl
