#pragma once

#include <algorithm>

#include "scene/material_traits.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// Only then does `film.background` change a linear picture, beyond hiding its map.
inline bool glass_shows_background(const Scene& scene) {
    return scene.film.background && std::ranges::any_of(scene.materials, is_clear);
}

}  // namespace ibl
