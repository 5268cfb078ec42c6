#pragma once

#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "ibl/picture.hpp"
#include "image/image.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// A scene's hash starts with its camera and goes over all its triangles and texels, which can take far longer than a
/// small view. So a picture keeps its scene, and gets the hash only when it is saved, compared or inspected.
class LateHashes {
public:
    /// Not if a copy of the scene or of its picture would be large.
    static bool suit(const Scene& scene);

    /// The picture's image, with its hash. Any thread may ask.
    static const Image& complete(const Picture::Content& picture);

    /// If the image still lacks its hash, a copy that no other thread will change.
    static std::optional<Image> incomplete_copy(const Picture::Content& picture);

    /// Completes the earlier pictures if they have other models or textures, which they must not keep in memory.
    void turn_to(const Scene& scene);

    void add(const std::shared_ptr<Picture::Content>& picture, const Scene& scene);

private:
    std::set<const void*> bulk_;  ///< the models and textures of the pictures
    std::vector<std::weak_ptr<Picture::Content>> pictures_;
};

}  // namespace ibl
