#pragma once

#include "loader/document.hpp"
#include "scene/scene.hpp"

namespace ibl::loader {

/// A document that was read with `keep_notes`, as a scene file that works from any folder. `camera` is one that was
/// chosen for it, and takes the place of its own.
std::string print_document(Document& document, const Camera* camera);

}  // namespace ibl::loader
