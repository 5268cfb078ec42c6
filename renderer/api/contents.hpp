#pragma once

// What the public handles hold.

#include "api/late_hashes.hpp"
#include "ibl/render.hpp"
#include "image/image.hpp"
#include "job/engine.hpp"
#include "job/progressive/progressive.hpp"
#include "scene/scene.hpp"

namespace ibl {

struct Picture::Content {
    mutable Image image;
    Film film;  ///< for its exposure and tone curve
    bool cancelled = false;
    std::optional<RenderFacts> facts;
    std::optional<Image> stored;  ///< the data window of its file, where that is not the picture

    mutable std::shared_ptr<const Scene> unhashed;  ///< its scene, while `image` lacks that one's hash: see LateHashes

    const Image& as_stored() const { return stored ? *stored : LateHashes::complete(*this); }
};

struct LoadedScene::Content {
    Scene scene;
};

struct Renderer::State {
    explicit State(std::string_view device) : engine(device) {}
    Engine engine;
    LateHashes late_hashes;
    std::optional<ProgressiveRender> refined;
};

/// A caller may leave a function empty.
inline WarningSink or_silence(const WarningSink& warn) { return warn ? warn : Observer().warn; }

inline Observer with_defaults(const Observer& given) {
    Observer observer{.warn = or_silence(given.warn)};
    if (given.progress) observer.progress = given.progress;
    if (given.cancelled) observer.cancelled = given.cancelled;
    if (given.building) observer.building = given.building;
    return observer;
}

}  // namespace ibl
