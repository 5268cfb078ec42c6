#pragma once

#include <string>

#include "ibl/observer.hpp"
#include "image/bad_texels.hpp"

namespace ibl {

Image constant_map(const Color& color);

/// Sets negative and non-finite values to 0, with one warning that names the map if that matters.
void clear_invalid_texels(Image& map, const BadTexels& bad, const std::string& name, const WarningSink& warn);

/// A smaller map that sends the same light from each of its texels as the larger one does from there.
Image reduce_map(const Image& map, int width, int height);

}  // namespace ibl
