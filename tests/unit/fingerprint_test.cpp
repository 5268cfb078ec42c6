#include "scene/fingerprint.hpp"

#include <set>

#include <doctest/doctest.h>

#include "scene/model.hpp"
#include "scene/scene_hash.hpp"

namespace ibl::test {
namespace {

TEST_CASE("the constant and the texture of every parameter of the table reach the scene's hash") {
    const auto hash_with = [](const Material& material) {
        return fingerprint({.materials = {material}, .spheres = {{}}});
    };
    const auto grey = [](std::uint8_t level) {
        return Texture{.image = std::make_shared<TextureImage>(1, 1, BulkVector<std::uint8_t>(4, level))};
    };
    std::set<std::string> hashes{hash_with(Material())};
    for (const ParameterRow& row : parameter_table) {
        INFO(row.key);
        const bool is_hashed = row.key != "single_sided";
        CHECK(hashes.insert(hash_with(Material().set(row, row.initial + 1))).second == is_hashed);
        CHECK(hashes.insert(hash_with(Material().set_texture(row, grey(1)))).second);
        CHECK(hashes.insert(hash_with(Material().set_texture(row, grey(2)))).second);
        CHECK(hashes.contains(hash_with(Material().set_texture(row, grey(2)))));
    }
}

struct CountedTexels final : TexelMemory {
    std::shared_ptr<int> reads = std::make_shared<int>(0);

    void read(const TexelReader& reader) const override {
        ++*reads;
        reader(std::array<std::byte, 4>{});
    }
};

TEST_CASE("the complete hash reads no texels, and the old one only for a new view") {
    const auto image = std::make_shared<const TextureImage>(1, 1, BulkVector<std::uint8_t>(4, 0));
    const auto memory = std::make_shared<CountedTexels>();
    image->store()->move_to(memory);
    const Texture texture{.image = image};
    Scene scene{.materials = {Material().set_texture("color", texture)},
                .instances = {{}},
                .meshes = {std::make_shared<Mesh>()},
                .models = {std::make_shared<Model>(Model{.images = {image}})}};
    complete_hash(scene);
    CHECK(*memory->reads == 0);

    const std::string first = fingerprint(scene);
    const int reads = *memory->reads;
    CHECK(fingerprint(scene) == first);
    scene.pose = glm::dmat4(2);
    CHECK(fingerprint(scene) != first);
    CHECK(*memory->reads == reads);

    scene.camera.fov += 1;
    Scene unseen = scene;
    unseen.models = {std::make_shared<Model>(*scene.models[0])};
    CHECK(fingerprint(scene) == fingerprint(unseen));
}

}  // namespace
}  // namespace ibl::test
