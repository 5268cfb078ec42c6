#include <fmt/format.h>

#include "job/selftest/selftest.hpp"
#include "loader/scene_loader.hpp"
#include "prepare/map.hpp"

namespace ibl {
namespace {

/// A scene under a white sky. All share one set of features, and so one build of the kernel.
struct ClosedForm {
    std::string_view name;
    std::string_view objects;
    Color expected;
    double tolerance;
};

constexpr std::array closed_forms{
    ClosedForm{"a diffuse ball shows its colour",
               R"({"type": "sphere", "material": {"type": "diffuse", "color": [0.8, 0.5, 0.2]}})",
               {0.8, 0.5, 0.2},
               2e-3},
    ClosedForm{"a mirror ball shows its colour",
               R"({"type": "sphere", "material": {"type": "mirror", "color": [0.25, 0.5, 1]}})",
               {0.25, 0.5, 1},
               1e-5},
    ClosedForm{"a white ball on white ground vanishes",
               R"({"type": "plane", "material": {"type": "diffuse", "color": 1}},
                  {"type": "sphere", "center": [0, 1, -1], "material": {"type": "diffuse", "color": 1}})",
               Color(1), 1e-2},
    ClosedForm{"a ball two radii up hides 1/4 of the sky",
               R"({"type": "plane", "material": {"type": "diffuse", "color": 1}},
                  {"type": "sphere", "center": [0, 2, 0], "material": {"type": "diffuse", "color": 0}})",
               Color(0.75), 5e-3}};

Scene scene_with(std::string_view sections) {
    return parse_scene(fmt::format(R"({{"environment": {{"color": 1}}, {}}})", sections), "selftest", {},
                       Observer().warn);
}

SelftestCheck check_closed_form(const SelftestSubject& subject, const ClosedForm& form) {
    const Scene scene = scene_with(fmt::format(R"("camera": {{"position": [0, 1, 4], "fov": 0.2}},
        "film": {{"width": 16, "height": 16}}, "render": {{"samples": 256}}, "objects": [{}])",
                                               form.objects));
    const Image image = subject.render(scene, constant_map(Color(1)), {});
    glm::dvec3 sum(0);
    for (std::size_t pixel = 0; pixel < image.pixel_count(); ++pixel) sum += glm::dvec3(image.color(pixel));
    SelftestCheck result{{.name = fmt::format("render: {}", form.name), .tolerance = form.tolerance}};
    for (int channel = 0; channel < 3; ++channel) {
        result.compare(sum[channel] / static_cast<double>(image.pixel_count()), form.expected[channel]);
    }
    return result;
}

/// A panorama of a map's own size, centred on +X, has a pixel on the centre of each texel.
SelftestCheck check_map_reads(const SelftestSubject& subject, MapTexture storage) {
    const Scene scene = scene_with(R"("camera": {"type": "panorama", "position": [0, 0, 0], "target": [1, 0, 0]},
        "film": {"width": 32, "height": 16}, "render": {"integrator": "raycast"})");
    Image map{.width = scene.film.width, .height = scene.film.height};
    // No two values are alike, and all are too large for a half.
    constexpr std::size_t prime = 1543;
    constexpr float unit = 1e5;
    for (std::size_t i = 0; i < 3 * map.pixel_count(); ++i) {
        map.rgb.push_back(unit * (1 + static_cast<float>(i * 389 % prime) / prime));
    }
    const Image image = subject.render(scene, map, {.storage = storage});
    SelftestCheck result{{.name = fmt::format("map reads, --texture {}", to_string(storage)), .tolerance = 2e-4}};
    for (std::size_t i = 0; i < map.rgb.size(); ++i) result.compare(image.rgb[i], map.rgb[i], unit);
    return result;
}

}  // namespace

void check_renders(const SelftestSubject& subject, const SelftestSink& report) {
    for (const MapTexture storage : {MapTexture::image, MapTexture::buffer}) report(check_map_reads(subject, storage));
    for (const ClosedForm& form : closed_forms) report(check_closed_form(subject, form));
}

}  // namespace ibl
