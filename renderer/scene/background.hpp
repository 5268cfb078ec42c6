#pragma once

#include <algorithm>

#include "scene/material_traits.hpp"
#include "scene/scene.hpp"

namespace ibl {

inline bool glass_shows_background(const Scene& scene) {
    return scene.film.background && std::ranges::any_of(scene.materials, is_clear);
}

/// Whether glass may throw light on a shadow catcher.
inline bool catches_glass(const Scene& scene) {
    return std::ranges::any_of(scene.materials, catches_shadows) && std::ranges::any_of(scene.materials, is_clear);
}

/// Whether some of the picture's colour is that of what lies behind it, which is white if nothing is given.
inline bool backdrop_gives_light(const Scene& scene) {
    return glass_shows_background(scene) || (catches_glass(scene) && !scene.environment.visible);
}

/// Whether alpha is left to chance anywhere but at sharp outlines.
inline bool has_noisy_alpha(const Scene& scene) {
    const auto is_partly_there = [](const Material& material) {
        return catches_shadows(material) || material.number("alpha_mode") == static_cast<float>(AlphaMode::blend);
    };
    return !scene.environment.visible && (glass_shows_background(scene) || scene.camera.aperture > 0 ||
                                          std::ranges::any_of(scene.materials, is_partly_there));
}

}  // namespace ibl
