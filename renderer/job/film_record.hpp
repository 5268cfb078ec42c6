#pragma once

#include "image/image.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// Notes the background and the colour space in the header, so that merged parts are saved as their scene would be.
void record_film(const Film& film, Image& image);

/// With the defaults for all else.
Film recorded_film(const Image& image);

}  // namespace ibl
