#pragma once

// What the public handles hold.

#include "ibl/render.hpp"
#include "image/image.hpp"
#include "job/engine.hpp"
#include "scene/scene.hpp"

namespace ibl {

struct Picture::Content {
    Image image;
    Film film;  ///< for its exposure and tone curve
    bool cancelled = false;
    std::optional<RenderFacts> facts;
    std::optional<Image> stored;  ///< the data window of its file, where that is not the picture

    const Image& as_stored() const { return stored ? *stored : image; }
};

struct LoadedScene::Content {
    Scene scene;
};

struct Renderer::State {
    explicit State(std::string_view device) : engine(device) {}
    Engine engine;
};

/// A caller may leave a function empty.
inline WarningSink or_silence(const WarningSink& warn) { return warn ? warn : Observer().warn; }

inline Observer with_defaults(const Observer& given) {
    Observer observer{.warn = or_silence(given.warn)};
    if (given.progress) observer.progress = given.progress;
    if (given.cancelled) observer.cancelled = given.cancelled;
    return observer;
}

}  // namespace ibl
