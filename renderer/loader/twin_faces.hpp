#pragma once

#include "scene/scene.hpp"

namespace ibl::loader {

/// Makes a ray meet only one of two faces that lie back to back: the one that faces it. Twins that look different
/// become one-sided, and of those that look alike one goes. Where either would give the same picture, both stay.
void mend_twin_faces(Scene& scene);

}  // namespace ibl::loader
