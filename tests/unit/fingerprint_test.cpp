#include "scene/fingerprint.hpp"

#include <set>

#include <doctest/doctest.h>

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

}  // namespace
}  // namespace ibl::test
