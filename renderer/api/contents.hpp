#pragma once

// What the public handles hold.

#include "ibl/picture.hpp"
#include "ibl/scene.hpp"
#include "image/image.hpp"
#include "scene/scene.hpp"

namespace ibl {

struct Picture::Content {
    Image image;
    Film film;  ///< for its exposure and tone curve
    bool cancelled = false;
};

struct LoadedScene::Content {
    Scene scene;
};

/// A caller may leave a function empty.
inline WarningSink or_silence(const WarningSink& warn) { return warn ? warn : Observer().warn; }

}  // namespace ibl
