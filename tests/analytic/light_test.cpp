#include <algorithm>
#include <numbers>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "support/render.hpp"
#include "support/scene_text.hpp"

namespace ibl::test {
namespace {

const std::string white = R"("material": {"type": "diffuse", "color": 1})";

/// The ground at (x, 0, 0), where a black ball of radius `scale` hangs twice that high. The ball hides a quarter of
/// the light of a uniform sky.
float ground_under_ball(const std::string& ground, double scale, double x = 0) {
    return mean(render(SceneText{
                    .camera = fmt::format(R"("position": [{0}, {1}, {2}], "target": [{0}, 0, 0], "fov": 0.2)", x, scale,
                                          4 * scale),
                    .render = R"("samples": 256)",
                    .objects = fmt::format(R"({{{}, {}}}, {{"type": "sphere", "center": [{}, {}, 0], "radius": {},
                                   "material": {{"type": "diffuse", "color": 0}}}})",
                                           ground, white, x, 2 * scale, scale)}))
        .g;
}

TEST_CASE("a shadow is the same at every scale, and far from the origin") {
    for (const double scale : {1e-4, 1e-2, 1.0, 1e3, 1e5}) {
        for (const double x : {0.0, 1e7 * scale}) {
            INFO("scale ", scale, ", x ", x);
            CHECK(std::abs(ground_under_ball(R"("type": "plane")", scale, x) - 0.75F) < 0.005F);
        }
    }
}

TEST_CASE("a ball among many hides a sun") {
    // Only shadow rays find so small a sun. Each ball is black, and stands 45 degrees up from the one spot that it
    // shades.
    const Image map = paint(256, 128, [](glm::dvec2 uv) {
        return Color(glm::distance(uv, {0.5, 0.25}) < 0.005 ? 1000 : 0);
    });
    std::string objects = R"({"type": "plane", )" + white + "}";
    for (int i = 0; i < 60; ++i) {
        objects += fmt::format(
            R"(, {{"type": "sphere", "center": [2, 2, {}], "radius": 0.3, "material": {{"color": 0}}}})", i - 30);
    }
    for (const double z : {-30.0, -7.0, -6.5, 12.0, 29.0, 29.5}) {
        CAPTURE(z);
        const std::string camera = fmt::format(R"("position": [-1, 1, {0}], "target": [0, 0, {0}], "fov": 0.2)", z);
        const float light = mean(render_under(map, SceneText{.camera = camera, .objects = objects})).g;
        CHECK((z == std::floor(z) ? light == 0 : light > 0.1F));
    }
}

TEST_CASE("a giant sphere serves as the ground") {
    for (const double radius : {1e2, 1e4, 1e6, 1e8}) {
        CAPTURE(radius);
        const std::string ground = fmt::format(R"("type": "sphere", "center": [0, -{0}, 0], "radius": {0})", radius);
        CHECK(std::abs(ground_under_ball(ground, 1) - 0.75F) < 0.005F);
    }
}

TEST_CASE("inside a glowing sphere each bounce adds a term of the geometric series") {
    for (const int bounces : {0, 1, 2, 3, 6}) {
        CAPTURE(bounces);
        const Image image = render(SceneText{
            .render = fmt::format(R"("samples": 1024, "max_bounces": {})", bounces),
            .objects =
                R"({"type": "sphere", "radius": 9, "material": {"type": "diffuse", "color": 0.5, "emission": [1, 0.5, 0]}})"});
        const float series = 2 - std::ldexp(1.0F, -bounces);
        CHECK(difference(mean(image), series * Color(1, 0.5, 0)) < 0.005F);
    }
}

TEST_CASE("a mirror needs one bounce") {
    SceneText scene{.camera = R"("fov": 5)",
                    .render = R"("max_bounces": 0)",
                    .objects = R"({"type": "sphere", "material": {"type": "mirror", "color": 0.5}})"};
    CHECK(largest_difference(render(scene), Color(0)) == 0);
    scene.render = R"("max_bounces": 1)";
    CHECK(largest_difference(render(scene), Color(0.5)) < 1e-6F);
}

TEST_CASE("a hidden map still lights, and alpha is the share of a pixel that objects cover") {
    SceneText scene{.camera = R"("type": "orthographic")",
                    .film = R"("width": 2, "height": 2, "filter": "box")",
                    .render = R"("samples": 4096)",
                    .objects = R"({"type": "sphere", "material": {"type": "diffuse", "color": 0.5}})"};
    CHECK(std::ranges::count(render(scene).alpha, 1.0F) == 4);
    scene.environment = R"("color": 1, "visible": false)";
    const Image image = render(scene);
    for (std::size_t i = 0; i < image.pixel_count(); ++i) {
        CHECK(std::abs(image.opacity(i) - std::numbers::pi / 4) < 0.005);
        CHECK(difference(image.color(i), Color(0.5F * image.opacity(i))) < 1e-5F);
    }
}

TEST_CASE("every form lights a diffuse plane by the closed form") {
    // Radiance 1 + direction leaves a white surface as 1 + 2/3 normal.
    const Color expected = 1.0F + Color(2, 3, 6) / 7.0F * (2.0F / 3);
    const SceneText scene{.film = R"("width": 7, "height": 5)",
                          .render = R"("samples": 4096)",
                          .objects = R"({"type": "plane", "normal": [2, 3, 6], )" + white + "}"};
    for (const int lanes : {1, 8, 16}) {
        for (const MapTexture storage : {MapTexture::image, MapTexture::buffer}) {
            INFO(lanes, " lanes, ", std::string(to_string(storage)));
            const Image image = render_under(compass_map(), scene, {lanes, storage});
            CHECK(difference(mean(image), expected) < 0.005F);
            CHECK(largest_difference(image, expected) < 0.05F);
        }
    }
}

TEST_CASE("sample counts that do not fill the groups are weighted rightly") {
    for (const int samples : {1, 2, 3, 5, 7}) {
        CAPTURE(samples);
        const Image image =
            render(SceneText{.camera = R"("type": "orthographic")",
                             .film = R"("width": 33, "height": 33)",
                             .render = fmt::format(R"("samples": {})", samples),
                             .objects = R"({"type": "sphere", "material": {"type": "diffuse", "color": 0}})"});
        // Each sample is 0 or 1, so a pixel is a whole number of them over their count; edges show every such number.
        std::vector<bool> seen(samples + 1);
        for (const float value : image.rgb) {
            const float misses = value * static_cast<float>(samples);
            REQUIRE(std::abs(misses - std::round(misses)) < 1e-5F);
            seen.at(std::lround(misses)) = true;
        }
        CHECK(std::ranges::count(seen, false) == 0);
    }
}

}  // namespace
}  // namespace ibl::test
