#pragma once

#include <span>
#include <string>

#include "loader/document.hpp"
#include "scene/scene.hpp"

namespace ibl::loader {

/// A point of the picture at which a panel is to be mirrored.
struct Highlight {
    std::size_t panel = 0;
    glm::dvec2 point{0};
    const Node* node = nullptr;
    std::string key_path;
};

/// Gives those panels their directions. `visible` has the objects that the camera can see. Throws InputError.
void aim_panels(std::span<const Highlight> highlights, const Scene& visible, Scene& scene, Document& document);

}  // namespace ibl::loader
