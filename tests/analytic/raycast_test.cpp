// Under the compass map a pixel shows the direction in which its ray left the scene.

#include <doctest/doctest.h>
#include <glm/geometric.hpp>

#include "support/render.hpp"
#include "support/scene_text.hpp"

namespace ibl::test {
namespace {

using glm::dvec2;
using glm::dvec3;

constexpr float tolerance = 1e-3F;  // the compass is only linear between its texels

/// The width is no multiple of any number of lanes, and the middle pixel lies on the axis.
constexpr int film_width = 21;
constexpr int film_height = 11;

Image cast(SceneText scene, const Image& map = compass_map()) {
    scene.film = R"("width": 21, "height": 11)";
    scene.render = R"("integrator": "raycast")";
    return render_under(map, scene);
}

Color middle(const Image& image) { return pixel(image, film_width / 2, film_height / 2); }

Image directions(const std::function<dvec3(dvec2 uv)>& direction) {
    return paint(film_width, film_height, [&](dvec2 uv) { return Color(1.0 + glm::normalize(direction(uv))); });
}

/// From -1 to 1 upwards, and at the same scale to the right.
dvec2 on_screen(dvec2 uv) { return {(2 * uv.x - 1) * film_width / film_height, 1 - 2 * uv.y}; }

const std::string panorama = R"("type": "panorama", "position": [0, 0, 0], "target": [1, 0, 0])";

TEST_CASE("a perspective camera has +X on its right, +Y above, and a vertical field of view") {
    CHECK(largest_difference(cast({.camera = R"("fov": 90)"}),
                             directions([](dvec2 uv) { return dvec3(on_screen(uv), -1); })) < tolerance);
    const Image rolled = directions([](dvec2 uv) { return dvec3(on_screen(uv).y, -on_screen(uv).x, -1); });
    CHECK(largest_difference(cast({.camera = R"("fov": 90, "up": [1, 0, 0])"}), rolled) < tolerance);
}

TEST_CASE("a panorama that looks along +X is the map, texel for texel") {
    const Image map = paint(film_width, film_height, [](dvec2 uv) { return Color(uv.x, uv.y, uv.x * uv.y); });
    CHECK(largest_difference(cast({.camera = panorama}, map), map) < 1e-4F);
}

TEST_CASE("a rotation of 90 degrees takes +X to -Z, and intensity scales the map") {
    CHECK(difference(middle(cast({.environment = R"("color": 1, "rotation": 90)"})), {2, 1, 1}) < tolerance);
    CHECK(difference(middle(cast({.environment = R"("color": 1, "rotation": -450, "intensity": 2)"})), {0, 2, 2}) <
          tolerance);
}

TEST_CASE("Mitsuba's layout has +X a quarter of the way across") {
    const Image map = paint(64, 32, [](dvec2 uv) { return Color(uv, 0); });
    const Image image = cast({.camera = panorama, .environment = R"("color": 1, "layout": "mitsuba")"}, map);
    CHECK(difference(middle(image), {0.25, 0.5, 0}) < 1e-5F);
}

TEST_CASE("an orthographic camera sees the near side of a mirror ball that is off the origin") {
    const Image expected = directions([](dvec2 uv) {
        const dvec2 offset = (2.0 * on_screen(uv) - dvec2(1, 0.5)) / 1.25;
        if (glm::length(offset) > 1) return dvec3(0, 0, -1);
        return glm::reflect(dvec3(0, 0, -1), dvec3(offset, std::sqrt(1 - glm::dot(offset, offset))));
    });
    const Image image = cast(
        {.camera = R"("type": "orthographic", "view_height": 4)",
         .objects = R"({"type": "sphere", "center": [1, 0.5, -2], "radius": 1.25, "material": {"type": "mirror"}})"});
    CHECK(largest_difference(image, expected) < tolerance);
}

TEST_CASE("a camera inside a sphere sees its far wall") {
    const Image image =
        cast({.objects = R"({"type": "sphere", "center": [6, 0, 5], "radius": 10, "material": {"type": "mirror"}})"});
    CHECK(difference(middle(image), 1.0 + glm::reflect(dvec3(0, 0, -1), dvec3(0.6, 0, 0.8))) < tolerance);
}

TEST_CASE("the nearest object ahead wins, in whatever order they are listed") {
    const std::string nearest =
        R"({"type": "sphere", "center": [0, 0, 2], "material": {"type": "mirror", "color": [0, 0.5, 0]}})";
    const std::string others = R"({"type": "sphere", "center": [0, 0, 8]}, {"type": "sphere", "center": [0, 0, -2]},
                                  {"type": "plane", "point": [0, 0, -9], "normal": [0, 0, 1]})";
    CHECK(difference(middle(cast({.objects = nearest + "," + others})), {0, 0.5, 0}) < tolerance);
    CHECK(difference(middle(cast({.objects = others + "," + nearest})), {0, 0.5, 0}) < tolerance);
}

}  // namespace
}  // namespace ibl::test
