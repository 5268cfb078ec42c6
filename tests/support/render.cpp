#include "support/render.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

#include "core/platform.hpp"
#include "job/shot/shot.hpp"
#include "loader/scene_loader.hpp"
#include "support/probe.hpp"

namespace ibl::test {
namespace {

Scene parse(const std::string& text) { return parse_scene(text, "test.json", {}, Observer().warn); }

}  // namespace

Image render(const std::string& scene, const KernelFormRequest& form) {
    return render_under(read_map(parse(scene).environment, Observer().warn).texels, scene, form);
}

Image render_under(Image map, const std::string& scene, const KernelFormRequest& form) {
    const Observer observer;
    KernelFormRequest request = form;
    // For tools/check-drivers.
    if (const auto lanes = platform::environment_variable("IBL_TEST_LANES"); lanes && !form.lanes)
        request.lanes = std::stoi(*lanes);
    LoadedMap loaded = load_map(device(), {std::move(map), "map"}, request, observer.warn);
    // The tests of the command line run the general ones.
    return render_shot(engine(), {parse(scene), loaded}, {.kernels = Kernels::special}, observer).image;
}

Image paint(int width, int height, const std::function<Color(glm::dvec2 uv)>& color) {
    Image image{.width = width, .height = height};
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const Color value = color({(x + 0.5) / width, (y + 0.5) / height});
            image.rgb.insert(image.rgb.end(), {value.r, value.g, value.b});
        }
    }
    return image;
}

glm::dvec3 direction_at(glm::dvec2 uv) {
    const double around = 2 * std::numbers::pi * (uv.x - 0.5);
    const double down = std::numbers::pi * uv.y;
    return {std::sin(down) * std::cos(around), std::cos(down), std::sin(down) * std::sin(around)};
}

Image compass_map() {
    return paint(256, 128, [](glm::dvec2 uv) { return Color(1.0 + direction_at(uv)); });
}

Color pixel(const Image& image, int x, int y) { return image.color(static_cast<std::size_t>(y) * image.width + x); }

Color mean(const Image& image) {
    glm::dvec3 sum(0);
    for (std::size_t i = 0; i < image.pixel_count(); ++i) sum += glm::dvec3(image.color(i));
    return {sum / static_cast<double>(image.pixel_count())};
}

float difference(const Color& a, const Color& b) {
    const Color gap = a - b;
    if (std::isnan(gap.r + gap.g + gap.b)) return std::numeric_limits<float>::infinity();
    return std::max({std::abs(gap.r), std::abs(gap.g), std::abs(gap.b)});
}

float largest_difference(const Image& image, const Color& expected) {
    return largest_difference(image, paint(image.width, image.height, [&](glm::dvec2) { return expected; }));
}

float largest_difference(const Image& image, const Image& expected) {
    if (image.width != expected.width || image.height != expected.height) return std::numeric_limits<float>::infinity();
    float largest = 0;
    for (std::size_t i = 0; i < image.pixel_count(); ++i) {
        largest = std::max(largest, difference(image.color(i), expected.color(i)));
    }
    return largest;
}

}  // namespace ibl::test
