#pragma once

#include <string>

#include "image/image.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// Any preset but `uniform`.
Image studio_map(Preset preset);

/// Of its recipe, since the last bits of its texels depend on the system's sines.
std::string studio_hash(Preset preset);

}  // namespace ibl
