#include <doctest/doctest.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "loader_test_support.hpp"
#include "support/material_of.hpp"
#include "support/paths.hpp"

namespace ibl::test {
namespace {

Material material_from(const std::string& json) {
    return scene_from(lit(R"("objects": [{"type": "sphere", "material": )" + json + "}]")).materials.at(0);
}

std::string as_utf16(std::u16string_view text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(big_endian ? unit >> 8 : unit & 255);
        bytes += static_cast<char>(big_endian ? unit & 255 : unit >> 8);
    }
    return bytes;
}

}  // namespace

TEST_CASE("every setting of a scene reaches its field") {
    const Scene scene = scene_from(R"({
        "$schema": "x", "name": "n", "description": "d", "version": 1,
        "camera": {"type": "orthographic", "position": [1, 2, 3], "target": [4, 5, 7], "up": [1, 0, 0], "fov": 20,
                   "view_height": 9},
        "film": {"width": 3, "height": 5, "filter": "box", "exposure": -1.5, "tonemap": "aces"},
        "render": {"integrator": "raycast", "samples": 7, "max_bounces": 0, "seed": 4294967295, "multiscatter": false},
        "environment": {"color": [2, 3, 4], "intensity": 6, "rotation": -90, "layout": "mitsuba", "visible": false}})");
    CHECK(scene.camera.type == Projection::orthographic);
    CHECK(scene.camera.position == glm::dvec3(1, 2, 3));
    CHECK(scene.camera.target == glm::dvec3(4, 5, 7));
    CHECK(scene.camera.up == glm::dvec3(1, 0, 0));
    CHECK(scene.camera.fov == 20);
    CHECK(scene.camera.view_height == 9);
    CHECK(scene.film.width == 3);
    CHECK(scene.film.height == 5);
    CHECK(scene.film.filter == PixelFilter::box);
    CHECK(scene.film.exposure == -1.5);
    CHECK(scene.film.tonemap == Tonemap::aces);
    CHECK(scene.render.integrator == Integrator::raycast);
    CHECK(scene.render.samples == 7);
    CHECK(scene.render.max_bounces == 0);
    CHECK(scene.render.seed == 4294967295U);
    CHECK_FALSE(scene.render.multiscatter);
    CHECK(scene.environment.color == Color(2, 3, 4));
    CHECK(scene.environment.intensity == 6);
    CHECK(scene.environment.rotation == -90);
    CHECK(scene.environment.layout == MapLayout::mitsuba);
    CHECK_FALSE(scene.environment.visible);
    CHECK(scene_from(lit(""), {"environment.layout=threejs"}).environment.layout == MapLayout::blender);
}

TEST_CASE("objects are numbered in file order, and share equal materials") {
    const Scene scene = scene_from(lit(R"("objects": [
        {"type": "sphere", "center": [0.1, 123456.78901234567, 3], "radius": 4, "material": "a"},
        {"type": "plane", "point": [1, 2, 3], "normal": [0, 0, 2], "name": "wall"},
        {"type": "sphere", "material": {"type": "mirror", "color": 1}}],
        "materials": {"a": {"type": "mirror"}, "unused": {"type": "glass"}})"));
    REQUIRE(scene.spheres.size() == 2);
    CHECK(scene.spheres[0].center == glm::dvec3(0.1, 123456.78901234567, 3));
    CHECK(scene.spheres[0].radius == 4);
    CHECK(scene.spheres[1].id == 3);
    CHECK(scene.planes.at(0).point == glm::dvec3(1, 2, 3));
    CHECK(scene.planes.at(0).normal == glm::dvec3(0, 0, 2));
    CHECK(scene.names.at(0).id == 2);
    CHECK(scene.names.at(0).name == "wall");
    CHECK(scene.materials.size() == 2);
    CHECK(scene.spheres[0].material == scene.spheres[1].material);
    CHECK(scene.materials.at(scene.planes[0].material) == Material());
}

TEST_CASE("thousands of inline materials stay with their objects") {
    std::string objects;
    for (int index = 0; index < 3000; ++index) {
        objects += R"({"type": "sphere", "material": {"emission": )" + std::to_string(index % 1000) + "}},";
    }
    const Scene scene = scene_from(lit(R"("objects": [)" + objects + "]"));
    CHECK(scene.materials.size() == 1000);
    REQUIRE(scene.spheres.size() == 3000);
    for (const Sphere& sphere : scene.spheres) {
        REQUIRE(scene.materials.at(sphere.material).color("emission").g == static_cast<float>((sphere.id - 1) % 1000));
    }
}

TEST_CASE("each type of material has its own defaults and keys") {
    CHECK(material_from("{}") == material_of(MaterialType::diffuse, {{"color", Color(0.8F)}}));
    CHECK(material_from(R"({"type": "mirror"})") == material_of(MaterialType::mirror, {{"color", Color(1)}}));
    CHECK(material_from(R"({"type": "glass"})") == material_of(MaterialType::glass, {{"color", Color(1)}}));
    CHECK(material_from(R"({"type": "pbr"})") == material_of(MaterialType::pbr, {{"roughness", 0.5F}}));
    CHECK(material_from(R"({"type": "pbr", "color": 0.1, "emission": 9, "metallic": 0.2, "roughness": 0.3, "ior": 2,
                            "clearcoat": 0.4, "clearcoat_roughness": 0.6})") ==
          material_of(MaterialType::pbr, {{"color", 0.1},
                                          {"emission", 9},
                                          {"metallic", 0.2},
                                          {"roughness", 0.3},
                                          {"ior", 2},
                                          {"clearcoat", 0.4},
                                          {"clearcoat_roughness", 0.6}}));
}

TEST_CASE("a hexadecimal colour is sRGB") {
    const Color color = material_from(R"({"color": "#FF8000"})").color("color");
    CHECK(color.r == doctest::Approx(1));
    CHECK(color.g == doctest::Approx(0.2158605));
    CHECK(color.b == 0);
}

TEST_CASE("a camera may look straight down or up with the default up") {
    CHECK(scene_from(lit(R"("camera": {"position": [0, 5, 0]})")).camera.up == glm::dvec3(0, 0, -1));
    CHECK(scene_from(lit(R"("camera": {"position": [0, -5, 0]})")).camera.up == glm::dvec3(0, 0, 1));
}

TEST_CASE("a key that the camera does not use gives a warning") {
    std::string warning;
    parse_scene(lit(R"("camera": {"view_height": 3})"), "s.json", {}, [&](const std::string& text) { warning = text; });
    CHECK(warning == "s.json:1:42: camera.view_height: has no effect, as the camera is not orthographic");
}

TEST_CASE("scenes are read as editors and scripts save them") {
    const Scene scene = scene_from(
        "\xEF\xBB\xBF// a note\r\n{\"Environment\": {\"COLOR\": \"0.5\", \"visible\": \"False\"}, /* more */\r\n"
        "\"render\": {\"samples\": 32.0, \"integrator\": \"RayCast\",}, \"objects\": [{\"type\": \"Sphere\"},],} // "
        "end");
    CHECK(scene.environment.color == Color(0.5F));
    CHECK_FALSE(scene.environment.visible);
    CHECK(scene.render.samples == 32);
    CHECK(scene.render.integrator == Integrator::raycast);
    CHECK(scene.spheres.size() == 1);
}

TEST_CASE("UTF-16 is read in both byte orders, with or without its mark") {
    const std::u16string text = uR"({"environment": {"color": 1}, "objects": [{"type": "plane", "name": "床🌍"}]})";
    for (const bool big_endian : {false, true}) {
        CHECK(scene_from(as_utf16(text, big_endian)).names.at(0).name == "床🌍");
        CHECK(scene_from(as_utf16(u"\uFEFF" + text, big_endian)).names.at(0).name == "床🌍");
    }
}

TEST_CASE("a map's name is relative to the scene, in any script and with either slash") {
    const ScratchFolder folder;
    const std::filesystem::path map = folder / path_from_utf8("карты/空.exr");
    write_file(map, "");
    write_file(folder / "s.json", R"({"environment": {"file": "карты\\空.exr"}})");
    CHECK(load_scene(folder / "s.json", {}, {}).environment.file == map);
}

}  // namespace ibl::test
