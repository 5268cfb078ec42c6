#pragma once

#include <string>

#include "scene/scene.hpp"

namespace ibl {

/// A hash of all that decides the converged linear picture, except the map's texels. The seed, the number of samples,
/// the exposure and the tone curve are left out, and so is how the file was laid out or where it was.
std::string fingerprint(const Scene& scene);

}  // namespace ibl
