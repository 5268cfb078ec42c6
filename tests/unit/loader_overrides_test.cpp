#include <doctest/doctest.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "loader_test_support.hpp"
#include "support/paths.hpp"

namespace ibl::test {
namespace {

const std::string balls = lit(R"("materials": {"red": {"type": "pbr", "color": [1, 0, 0]}}, "objects": [
    {"type": "sphere", "name": "Ball", "material": "red"},
    {"type": "sphere", "name": "Ball.001", "material": "red"},
    {"type": "plane"}])");

Material ball_material(const Scene& scene, std::size_t index) {
    return scene.materials.at(scene.spheres.at(index).material);
}

}  // namespace

TEST_CASE("overrides make missing sections, and the last one wins") {
    const Scene scene = scene_from(balls, {"render.samples=0", "Render.Samples=5", "film.filter=box",
                                           "camera.position=[1,2,3]", "camera.position.1=7"});
    CHECK(scene.render.samples == 5);
    CHECK(scene.film.filter == PixelFilter::box);
    CHECK(scene.camera.position == glm::dvec3(1, 7, 3));
}

TEST_CASE("a step is an index, a name or a star") {
    CHECK(scene_from(balls, {"objects.1.radius=2"}).spheres[1].radius == 2);
    const Scene named = scene_from(balls, {"objects.Ball.001.radius=3", "objects.Ball.radius=4"});
    CHECK(named.spheres[0].radius == 4);
    CHECK(named.spheres[1].radius == 3);
    const Scene all = scene_from(balls, {"objects.*.center=[1,1,1]", "objects.0.center.0=5"});
    CHECK(all.spheres[0].center == glm::dvec3(5, 1, 1));
    CHECK(all.spheres[1].center == glm::dvec3(1, 1, 1));
}

TEST_CASE("a star's key must fit at least one object") {
    CHECK(mentions(faults_of(balls, {"objects.*.material.type=diffuse", "objects.*.material.ior=2"}), "belongs to"));
    CHECK(mentions(faults_of(balls, {"objects.2.radius=2"}), "belongs to sphere"));
    CHECK(faults_of(balls, {"objects.*.radus=2"}) ==
          "s.json: --set objects.*.radus=2: objects.0.radus: unknown key; did you mean \"radius\"?\n"
          "s.json: --set objects.*.radus=2: objects.2.radus: unknown key; expected type, material, transform, name, "
          "visible, point or "
          "normal");
}

TEST_CASE("a named material changes for all, or through an object for that one") {
    CHECK(ball_material(scene_from(balls, {"materials.red.color=#ffffff"}), 1).color("color").b == doctest::Approx(1));
    const Scene scene = scene_from(balls, {"objects.0.material.color.2=1"});
    CHECK(ball_material(scene, 0).type() == MaterialType::pbr);
    CHECK(ball_material(scene, 0).color("color") == Color(1, 0, 1));
    CHECK(ball_material(scene, 1).color("color") == Color(1, 0, 0));
    const Scene made = scene_from(balls, {"materials.new.type=glass", "objects.0.material=new"});
    CHECK(ball_material(made, 0).type() == MaterialType::glass);
}

TEST_CASE("an override that matches nothing, or is wrong, cites its origin") {
    CHECK(faults_of(balls, {"objects.3.radius=1"}) ==
          "s.json: --set objects.3.radius=1: objects.3.radius: matches nothing: objects has 3 items, counted from 0");
    CHECK(mentions(faults_of(balls, {"objects.Bal.radius=1"}), R"(did you mean "Ball"?)"));
    CHECK(mentions(faults_of(balls, {"materials.redd.color=1"}), R"(did you mean "red"?)"));
    CHECK(mentions(faults_of(balls, {"render.samples=0"}), "--set render.samples=0: render.samples: must be"));
    for (const char* setting : {"objects.*.radius=1", "camera.position.0=1", "environment.color.x=1", "a..b=1", "=1"}) {
        CHECK(mentions(faults_of(lit(""), {setting}), "matches nothing"));
    }
}

TEST_CASE("an override without an origin is cited as it was given") {
    CHECK_THROWS_WITH_AS(parse_scene(lit(""), "s.json", {Setting{"render.samples", "0"}}, {}),
                         doctest::Contains("s.json: render.samples=0: render.samples: must be"), InputError);
}

TEST_CASE("a map and a constant colour replace each other, and nothing else") {
    const ScratchFolder folder;
    write_file(folder / "sky.exr", "");
    const std::string map = "environment.file=" + to_utf8(folder / "sky.exr");
    const Scene scene = scene_from(R"({"environment": {"color": 2, "rotation": 9}})", {map});
    CHECK(scene.environment.file == folder / "sky.exr");
    CHECK(scene.environment.rotation == 9);
    CHECK(scene_from("{}", {map}).environment.file == folder / "sky.exr");
    CHECK(scene_from(R"({"environment": {"file": "gone.exr"}})", {"environment.color=3"}).environment.file.empty());
}

TEST_CASE("a file in an override is relative to the current folder, and may look like JSON") {
    const Override map{"environment.file", "[1]", "--environment [1]", true};
    CHECK_THROWS_WITH_AS(parse_scene("{}", "far/s.json", {map}, {}),
                         doctest::Contains("--environment [1]: environment.file: [1]: cannot be read"), InputError);
}

}  // namespace ibl::test
