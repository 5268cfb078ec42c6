#pragma once

#include <string>

#include "core/hash.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// A hash of all that decides the converged linear picture and its layers, except the map's texels. The seed, the
/// number of samples, the exposure and the tone curve are left out, and so are names and where the files lie.
std::string complete_hash(const Scene& scene);

/// What a picture stores of its scene.
struct SceneHashes {
    std::string partial;  ///< see `fingerprint`
    std::string complete;

    static SceneHashes of(const Scene& scene);
};

/// The names of objects, lights and panels, which those leave out since they change only layers.
void add_names(const Scene& scene, Hasher& hasher);

}  // namespace ibl
