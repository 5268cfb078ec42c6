// In a white furnace, a surface that absorbs nothing cannot be told from the background.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "support/render.hpp"
#include "support/scene_text.hpp"

namespace ibl::test {
namespace {

const std::string metal = R"("type": "pbr", "metallic": 1)";

/// What a white plane returns towards a view at `cosine` to its normal; a negative one looks from behind.
float albedo(const std::string& material, double roughness, double cosine, bool multiscatter = true) {
    return mean(render(SceneText{
                    .camera = fmt::format(
                        R"("type": "orthographic", "view_height": 0.01, "up": [0, 0, 1], "position": [{}, {}, 0])",
                        std::sqrt(1 - cosine * cosine), cosine),
                    .render = fmt::format(R"("samples": 1024, "multiscatter": {})", multiscatter),
                    .objects = fmt::format(R"({{"type": "plane", "material": {{{}, "color": 1, "roughness": {}}}}})",
                                           material, roughness)}))
        .g;
}

void check_furnace(const std::string& material, double side = 1) {
    for (const double roughness : {0.02, 0.1, 0.25, 0.5, 0.75, 1.0}) {
        for (const double cosine : {1.0, 0.5, 0.1, 0.02}) {
            INFO(material, ", roughness ", roughness, ", cosine ", side * cosine);
            CHECK(std::abs(albedo(material, roughness, side * cosine) - 1) < 0.01F);
        }
    }
}

TEST_CASE("metal neither loses nor gains energy") { check_furnace(metal); }

TEST_CASE("plastic neither loses nor gains energy") { check_furnace(R"("type": "pbr")"); }

TEST_CASE("a coat neither loses nor gains energy") {
    check_furnace(R"("type": "pbr", "metallic": 0.5, "clearcoat": 1, "clearcoat_roughness": 0.3)");
}

TEST_CASE("rough glass neither loses nor gains energy, from either side") {
    check_furnace(R"("type": "glass")");
    check_furnace(R"("type": "glass")", -1);
}

TEST_CASE("without multiple scattering the roughest metal returns 1 - ln 2 head on") {
    CHECK(std::abs(albedo(metal, 1, 1, false) - (1 - std::log(2.0))) < 0.002);
}

}  // namespace
}  // namespace ibl::test
