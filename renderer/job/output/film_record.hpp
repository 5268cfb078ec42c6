#pragma once

#include "image/image.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// Notes how the film is developed in the header, so that merged parts are saved as their scene would be.
void record_film(const Film& film, Image& image);

/// With the defaults for all else.
Film recorded_film(const Image& image);

/// Gives `whole` what only `part` has recorded. False if they have recorded different things.
bool join_film_records(const Image& part, Image& whole);

}  // namespace ibl
