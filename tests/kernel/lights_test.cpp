// Walks the list of kernels/shared/lights.h. Each light shines on a point at the origin that faces +Y.

#include <map>
#include <numbers>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "loader/scene_loader.hpp"
#include "render/stage.hpp"
#include "support/lists.hpp"
#include "support/probe.hpp"
#include "support/render.hpp"

namespace ibl::test {
namespace {

constexpr const char* light_probe_source = R"(
#include "light/lights.cl"
#include "material/shading_point.cl"
kernel void probe_light(SCENE_PARAMETERS, global float4* values) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    const float4 in = values[get_global_id(0)];
    const Vec3 up = vec3(0.0f, 1.0f, 0.0f);
    const Surface surface = {.shape = NO_SHAPE, .normal = up, .face_normal = up};
    const Receiver receiver = {&surface, 0};
    const LightRandom draw = {in.x, hash(as_uint(in.w)), vec2(in.y, in.z)};
    LightSample sample = JOIN(NAME, _sample)(&scene, map, receiver, draw, 1);
    const bool seen = JOIN(NAME, _is_seen)(&scene, &sample, 1);

    const Hit hit = nearest_hit(&scene, sample.ray, 1);
    Material material;
    const Arrival arrival = {sample.ray, hit, shading_point(&scene, sample.ray, hit, hit.shape != NO_SHAPE, &material).face_normal,
                             map_facing(&scene, receiver).weight,
                             random_texel(&settings->environment, sample.ray.direction, hash(draw.bits)), sample.radiance};
    const float received = sample.radiance.y * sample.solid_angle * fmax(sample.ray.direction.y, 0.0f);
    values[get_global_id(0)] = seen ? (float4)(received, sample.pdf, JOIN(NAME, _pdf)(&scene, map, arrival), 1) : 0;
})";

struct LightCase {
    std::string members;  ///< of a scene
    std::function<Color(glm::dvec2)> map;
    double irradiance = 0;
};

const std::map<std::string, LightCase>& light_cases() {
    using std::numbers::pi;
    const auto black = [](glm::dvec2) { return Color(0); };
    static const std::map<std::string, LightCase> cases{
        // The integral of y^8 y over the upper half.
        {"map",
         {R"("objects": [])", [](glm::dvec2 uv) { return Color(std::pow(std::max(direction_at(uv).y, 0.0), 8)); },
          2 * pi / 10}},
        // A sphere gives pi L (r / d)^2 cos.
        {"area_light",
         {R"("objects": [{"type": "sphere", "center": [0, 4, 0], "material": {"emission": 8}},
                         {"type": "sphere", "center": [8, 6, 0], "radius": 2, "material": {"emission": 5}}])",
          black, pi * (8.0 / 16 + 5 * 0.04 * 0.6)}},
        // E cos; I cos / d^2 times 1 - (d / range)^4; and a spot half way through its fade, which gives a quarter.
        {"punctual",
         {R"("lights": [{"type": "directional", "direction": [3, -4, 0], "intensity": 2},
                        {"type": "point", "position": [8, 6, 0], "intensity": 50, "range": 20},
                        {"type": "spot", "position": [0, 2, 0], "direction": [1.7320508, -1, 0], "intensity": 16,
                         "outer_cone_angle": 90}])",
          black, 2 * 0.8 + 0.3 * (1 - 1.0 / 16) + 4 * 0.25}},
    };
    return cases;
}

TEST_CASE("each light gives the irradiance of its closed form, and the pdf of its own samples") {
    std::vector<ListEntry> lights = entries_in("shared/lights.h", "LIGHT");
    lights.push_back({"map"});
    REQUIRE(lights.size() == light_cases().size());
    for (const ListEntry& light : lights) {
        INFO(light.name);
        const LightCase& known = light_cases().at(light.name);
        DeviceMap map(device(), paint(512, 256, known.map), MapTexture::buffer);
        Stage stage(device());
        stage.set(parse_scene(fmt::format(R"({{"environment": {{"color": 1}}, {}}})", known.members), "s.json", {},
                              Observer().warn),
                  map, {});
        Program program = path_program(stage.scene().form(), stage.scene().features());
        program.source = fmt::format("#define NAME {}\n{}", light.name, light_probe_source);

        std::vector<glm::vec4> values = random_inputs(1 << 18);
        const Memory memory = device().upload(values);
        stage.scene().run(device().kernel(program, "probe_light"), values.size(), {memory});
        device().download(memory, values);
        glm::dvec3 sum(0);
        for (const glm::vec4& value : values)
            sum += glm::dvec3(value.x, value.y, value.z == value.y ? 0 : std::abs(value.z - value.y));
        CHECK(sum.x / static_cast<double>(values.size()) == doctest::Approx(known.irradiance).epsilon(0.005).scale(0));
        CHECK(sum.z / sum.y <= 0.02);  // a ray reads one of the texels round its direction
    }
}

}  // namespace
}  // namespace ibl::test
