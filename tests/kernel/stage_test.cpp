#include "render/stage.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/files.hpp"
#include "image/image_file.hpp"
#include "loader/scene_loader.hpp"
#include "prepare/map.hpp"
#include "scene/fingerprint.hpp"
#include "scene/turntable.hpp"
#include "support/paths.hpp"
#include "support/probe.hpp"

namespace ibl::test {
namespace {

/// A textured model, a ball and an area light, already on a stage.
struct Staged {
    Staged() {
        write_image(folder / "t.png", DisplayImage{.width = 2, .height = 1, .rgba = {255, 0, 0, 255, 0, 0, 255, 255}});
        write_file(folder / "m.mtl", "newmtl a\nmap_Kd t.png\n");
        write_file(folder / "m.obj", "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        first = load({});
        hash_on_host = fingerprint(first);
        remade_for(first);
    }

    Scene load(const std::vector<Override>& overrides) const {
        return parse_scene(R"({"environment": {"color": 1}, "objects": [{"type": "mesh", "file": "m.obj"},
            {"type": "sphere", "material": {"color": 0.5}}, {"type": "sphere", "material": {"emission": 2}}]})",
                           folder / "s.json", overrides, Observer().warn);
    }

    std::string remade_for(const Scene& scene) {
        stage.set(scene, map, {});
        return fmt::format("{}", fmt::join(stage.remade(), ", "));
    }
    std::string remade_after(const std::string& path, const std::string& value) {
        remade_for(first);
        return remade_for(load({{path, value}}));
    }

    ScratchFolder folder;
    DeviceMap map{device(), constant_map(Color(1)), MapTexture::buffer};
    Stage stage{device()};
    Scene first;
    std::string hash_on_host;
};

TEST_CASE_FIXTURE(Staged, "a stage makes again only the parts whose inputs changed") {
    CHECK(remade_after("camera.position", "[3, 2, 1]").empty());
    CHECK(remade_after("environment.rotation", "30").empty());
    CHECK(remade_after("objects.1.material.color", "0.25") == "materials");
    CHECK(remade_after("objects.2.material.emission", "3") == "materials, area lights");
    CHECK(remade_after("objects.1.radius", "2") == "geometry, area lights");
    CHECK(remade_after("objects.0.transform.scale", "2") == "trees, geometry, solid faces, area lights");
    CHECK(remade_after("objects.0.material", "{}") == "textures, materials, shapes' materials");

    remade_for(first);
    Scene turned = first;
    turn(turned, TurntablePart::objects, 30);
    CHECK(remade_for(turned) == "geometry, area lights");
}

TEST_CASE_FIXTURE(Staged, "a model whose file changed is read again") {
    write_file(folder / "m.mtl", "newmtl a\nKd 1 0 0\n\n");
    CHECK(remade_for(load({})).starts_with("trees, geometry, textures"));
}

TEST_CASE_FIXTURE(Staged, "texels that have moved to the device are still the same to the hash") {
    CHECK(fingerprint(first) == hash_on_host);
    Stage(device()).set(first, map, {});
    CHECK(fingerprint(first) == hash_on_host);
}

}  // namespace
}  // namespace ibl::test
