#pragma once

#include <algorithm>

#include "scene/scene.hpp"

namespace ibl {

/// Only then does `film.background` change a linear picture, beyond hiding its map.
inline bool glass_shows_background(const Scene& scene) {
    return scene.film.background && std::ranges::any_of(scene.materials, [](const Material& material) {
               return material.type() == MaterialType::glass || material.number("transmission") > 0;
           });
}

}  // namespace ibl
