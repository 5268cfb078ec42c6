#pragma once

#include "scene/scene.hpp"

namespace ibl::loader {

/// Where a mask in an image of its own lies texel on texel over the colour, makes one image of the two. The colour of
/// clear texels is then kept from showing, as it is in a file that has both.
void join_masks_to_colors(Scene& scene);

}  // namespace ibl::loader
