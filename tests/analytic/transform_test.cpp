#include <doctest/doctest.h>
#include <fmt/format.h>
#include <glm/geometric.hpp>

#include "ibl/error.hpp"
#include "loader/scene_loader.hpp"
#include "prepare/geometry.hpp"
#include "render/bulk_geometry.hpp"
#include "support/probe.hpp"
#include "support/render.hpp"
#include "support/scene_text.hpp"

namespace ibl::test {
namespace {

using glm::dvec3;

Scene parsed(const std::string& objects, const std::vector<Override>& overrides = {}) {
    return parse_scene(SceneText{.objects = objects}, "scene.json", overrides, [](const std::string&) {});
}

Geometry geometry_of(const std::string& objects) {
    const Scene scene = parsed(objects);
    return prepare_geometry(scene, viewpoint_of(scene), {}, point_mover(device()));
}

/// Where a ray along -Z through (x, y) goes after its first hit.
dvec3 reflected_at(double x, double y, const std::string& objects) {
    const SceneText scene{
        .camera = fmt::format(R"("type": "orthographic", "position": [{0}, {1}, 50], "target": [{0}, {1}, 0])", x, y),
        .film = R"("width": 1, "height": 1)",
        .render = R"("integrator": "raycast")",
        .objects = objects};
    return dvec3(pixel(render_under(compass_map(), scene), 0, 0)) - 1.0;
}

std::string fault_of(const std::string& transform) {
    try {
        parsed(R"({"type": "sphere", "transform": )" + transform + "}");
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

TEST_CASE("a sphere under unequal scale has an ellipsoid's normals, mirrored or not") {
    // x^2 / 4 + y^2 + z^2 / 9 = 1 has the gradient (x / 4, y, z / 9).
    const dvec3 normal = glm::normalize(dvec3(1.0 / 4, 0.5, 3 * std::sqrt(0.5) / 9));
    for (const char* transform :
         {R"({"scale": [2, 1, 3]})", R"({"scale": [-2, 1, 3]})", R"({"scale": [1, 2, 3], "rotate": [0, 0, 90]})"}) {
        CAPTURE(transform);
        const std::string ball =
            fmt::format(R"({{"type": "sphere", "material": {{"type": "mirror"}}, "transform": {}}})", transform);
        CHECK(glm::distance(reflected_at(1, 0.5, ball), glm::reflect(dvec3(0, 0, -1), normal)) < 2e-3);
    }
}

TEST_CASE("a sheared plane stays the plane through its points") {
    // z = 0 becomes z = x.
    const std::string plane = R"({"type": "plane", "normal": [0, 0, 1], "material": {"type": "mirror"},
        "transform": {"matrix": [[1, 0, 0, 0], [0, 1, 0, 0], [1, 0, 1, 0], [0, 0, 0, 1]]}})";
    CHECK(glm::distance(reflected_at(0, 0, plane), dvec3(-1, 0, 0)) < 2e-3);
}

TEST_CASE("an ellipsoid does not shadow itself, and one of glass loses no light") {
    const auto lit = [](const std::string& material) {
        return render(SceneText{
            .camera = R"("position": [0, 0, 3000], "fov": 0.01)",
            .render = R"("max_bounces": 200)",
            .objects = R"({"type": "sphere", "transform": {"scale": [3, 1, 0.5], "rotate": [20, 30, 0]},
                                  "material": )" +
                       material + R"(}, {"type": "sphere", "center": [0, 0, -1e5], "material": {"type": "glass"}})"});
    };
    CHECK(largest_difference(lit(R"({"color": 0.5})"), Color(0.5F)) < 1e-4F);
    CHECK(difference(mean(lit(R"({"type": "glass"})")), Color(1)) < 0.01F);
}

TEST_CASE("scale comes first, then X, Y and Z in turn, then translation, and an outer group last") {
    // (1, 2, 3) -> (2, 4, 6) -> (2, -6, 4) -> (4, -6, -2) -> (6, 4, -2) -> (16, 4, -2) -> (-16, -4, 2)
    const std::string ball = R"({"type": "sphere", "center": [1, 2, 3], "radius": 0.25})";
    for (const int count : {1, 1000}) {
        CAPTURE(count);
        std::string balls = ball;
        for (int i = 1; i < count; ++i) balls += "," + ball;
        const Geometry geometry =
            geometry_of(R"({"type": "group", "transform": {"scale": -1}, "objects": [{"type": "group",
            "transform": {"scale": 2, "rotate": [90, 90, 90], "translate": [10, 0, 0]}, "objects": [)" +
                        balls + "]}]}");
        REQUIRE(geometry.spheres.size() == static_cast<std::size_t>(count));
        CHECK(glm::distance(geometry.spheres.back(), glm::vec4(-16, -4, 2, 0.5F)) < 1e-5F);
    }
}

TEST_CASE("the bounds hold spheres and ellipsoids, and leave out planes") {
    const auto bounds =
        scene_bounds(device(), geometry_of(R"({"type": "plane"}, {"type": "sphere", "center": [5, 0, 0], "radius": 2},
        {"type": "sphere", "transform": {"scale": [3, 1, 4], "rotate": [0, 0, 45]}})"));
    REQUIRE(bounds.has_value());
    CHECK(glm::distance(bounds->min, dvec3(-std::sqrt(5), -std::sqrt(5), -4)) < 1e-5);
    CHECK(glm::distance(bounds->max, dvec3(7, std::sqrt(5), 4)) < 1e-5);
    CHECK_FALSE(scene_bounds(device(), geometry_of(R"({"type": "plane"})")).has_value());
}

TEST_CASE("members take their group's material, and an override finds them by name") {
    const Scene scene =
        parsed(R"({"type": "group", "material": {"type": "glass"}, "objects": [{"type": "sphere", "name": "inner"}]})",
               {{"objects.inner.radius", "3", "--set"}});
    CHECK(scene.materials.at(scene.spheres.at(0).material).type() == MaterialType::glass);
    CHECK(scene.spheres.at(0).radius == 3);
}

TEST_CASE("groups nest as deep as the limit and no deeper") {
    std::string objects = R"({"type": "sphere"})";
    const auto wrap = [&] {
        objects = R"({"type": "group", "transform": {"translate": [1, 0, 0]}, "objects": [)" + objects + "]}";
    };
    for (int depth = 0; depth < 100; ++depth) wrap();
    CHECK(geometry_of(objects).spheres.at(0).x == 100);
    wrap();
    CHECK_THROWS_AS(parsed(objects), InputError);
}

TEST_CASE("impossible transforms name their key and the cause") {
    const auto says = [](const std::string& transform, const char* text) {
        return fault_of(transform).find(text) != std::string::npos;
    };
    CHECK(says(R"({"scale": [1, 0, 1]})", "objects.0.transform.scale: must be above or below 0"));
    CHECK(says(R"({"matrix": [[1, 2, 0, 0], [2, 4, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]})", "singular"));
    CHECK(says(R"({"matrix": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [5, 0, 0, 1]]})", "last column"));
    CHECK(says(R"({"matrix": [1, 0, 0]})", "four rows of four"));
}

}  // namespace
}  // namespace ibl::test
