#include "api/late_hashes.hpp"

#include <bit>
#include <mutex>
#include <utility>

#include "api/contents.hpp"
#include "image/provenance.hpp"
#include "scene/scene_hash.hpp"

namespace ibl {
namespace {

std::mutex completing;

}  // namespace

bool LateHashes::suit(const Scene& scene) {
    return scene.spheres.size() + scene.planes.size() + scene.instances.size() + scene.transforms.size() <= 1000 &&
           std::int64_t{scene.film.width} * scene.film.height <= 1 << 22;
}

const Image& LateHashes::complete(const Picture::Content& picture) {
    const std::scoped_lock lock(completing);
    if (picture.unhashed) {
        const SceneHashes hashes = SceneHashes::of(*picture.unhashed);
        picture.image.attributes[scene_hash_attribute] = hashes.partial;
        picture.image.attributes[complete_hash_attribute] = hashes.complete;
    }
    picture.unhashed.reset();
    return picture.image;
}

std::optional<Image> LateHashes::incomplete_copy(const Picture::Content& picture) {
    const std::scoped_lock lock(completing);
    return picture.unhashed ? std::optional(picture.image) : std::nullopt;
}

void LateHashes::turn_to(const Scene& scene) {
    std::set<const void*> bulk;
    for (const auto& model : scene.models) bulk.insert(model.get());
    for (const Material& material : scene.materials) {
        for (const auto& [parameter, texture] : material.textures()) bulk.insert(texture.image.get());
    }
    if (std::exchange(bulk_, bulk) == bulk) return;
    for (const auto& earlier : std::exchange(pictures_, {})) {
        if (const auto picture = earlier.lock()) complete(*picture);
    }
}

void LateHashes::add(const std::shared_ptr<Picture::Content>& picture, const Scene& scene) {
    const auto kept = std::make_shared<Scene>(scene);
    kept->environment.array.reset();  // it has a hash of its own
    picture->unhashed = kept;
    if (std::has_single_bit(pictures_.size())) std::erase_if(pictures_, [](const auto& one) { return one.expired(); });
    pictures_.push_back(picture);
}

}  // namespace ibl
