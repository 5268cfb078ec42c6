#include <doctest/doctest.h>
#include <fmt/format.h>
#include <glm/geometric.hpp>

#include "loader/scene_loader.hpp"
#include "prepare/map.hpp"
#include "render/first_surfaces.hpp"
#include "support/probe.hpp"
#include "support/scene_text.hpp"

namespace ibl::test {
namespace {

/// The guide's albedo for a pbr wall of the colour 0.5, with red behind the camera and green behind the wall.
glm::vec3 guide_at_wall(std::string_view keys) {
    const SceneText text{
        .camera = R"("type": "orthographic")",
        .objects = fmt::format(
            R"({{"type": "plane", "normal": [0, 0, 1], "material": {{"type": "pbr", "color": 0.5, {}}}}},
        {{"type": "plane", "point": [0, 0, 9], "normal": [0, 0, 1], "material": {{"color": [1, 0, 0]}}}},
        {{"type": "plane", "point": [0, 0, -2], "normal": [0, 0, 1], "material": {{"color": [0, 1, 0]}}}})",
            keys)};
    DeviceMap map{device(), constant_map(Color(1)), MapTexture::buffer};
    Stage stage{device()};
    stage.set(parse_scene(std::string(text), "guides.json", {}, Observer().warn), map, {});
    const BulkVector<float> albedo =
        values_of(trace_first_surfaces(stage, 64, SurfaceUse::denoiser_guides,
                                       {0, 0, static_cast<int>(stage.scene().settings().camera.width),
                                        static_cast<int>(stage.scene().settings().camera.height)},
                                       Observer()),
                  &kernel::FirstSurface::albedo);
    glm::vec3 sum(0);
    for (std::size_t i = 0; i < albedo.size(); i += 3) sum += glm::vec3(albedo[i], albedo[i + 1], albedo[i + 2]);
    return sum * 3.0F / static_cast<float>(albedo.size());
}

TEST_CASE("the denoiser's guides see through polished pbr metal and glass, and through nothing else") {
    const auto error = [](std::string_view keys, const glm::vec3& expected) {
        return glm::distance(guide_at_wall(keys), expected);
    };
    CHECK(error(R"("roughness": 0, "metallic": 1)", {0.5, 0, 0}) < 1e-3);
    CHECK(error(R"("roughness": 0, "transmission": 1)", {0.04, 0.96 * 0.5, 0}) < 0.01);
    CHECK(error(R"("roughness": 0, "transmission": 1, "solid": true, "attenuation_color": 0.5,
                   "attenuation_distance": 1)",
                {0.04, 0.96 * 0.5 * 0.25, 0}) < 0.01);
    CHECK(error(R"("roughness": 0.3, "metallic": 1)", glm::vec3(0.5)) < 1e-3);
    CHECK(error(R"("roughness": 0)", glm::vec3(0.5)) < 1e-3);
}

}  // namespace
}  // namespace ibl::test
