#include "render/sketch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/limits.hpp"

namespace ibl {
namespace {

constexpr double fewest_sketch_pixels = 1024;

/// The luminance of about so many pixels of the same view, without photons.
std::vector<double> sketch(const PathTracer& tracer, kernel::Settings settings, double pixels,
                           const Observer& observer) {
    kernel::Camera& camera = settings.camera;
    const double zoom = std::sqrt(pixels / camera.width / camera.height);
    const unsigned full_height = camera.height;
    camera.width = static_cast<unsigned>(std::clamp(camera.width * zoom, 1.0, pixels));
    camera.height = static_cast<unsigned>(std::clamp(camera.height * zoom, 1.0, pixels));
    camera.pixel_size *= static_cast<float>(full_height) / static_cast<float>(camera.height);
    settings.caustics = {};
    settings.seed = 0;
    const DeviceScene scene = tracer.scene().with(settings, tracer.scene().buffers());

    const unsigned count = camera.width * camera.height;
    FilmBand film(tracer.device(), {.pixels = count});
    film.caustics(1);
    Pacer(scene).run(count, sample_groups, observer, [&](unsigned first, unsigned end) {
        tracer.trace(scene, film, first, end, {0, sample_groups});
    });
    Image image{.width = static_cast<int>(count), .height = 1};
    image.rgb.resize(3 * image.pixel_count());
    image.alpha.resize(count);
    film.develop(image);
    const double behind = settings.backdrop.w * luminance(Color(settings.backdrop));
    std::vector<double> levels(count);
    for (std::size_t i = 0; i < count; ++i) levels[i] = luminance(image.color(i)) + (1 - image.alpha[i]) * behind;
    return levels;
}

/// Of the light of `whole`. No single speck may decide it.
double share_lacking(const std::vector<double>& part, const std::vector<double>& whole) {
    const double most = 16 * std::reduce(whole.begin(), whole.end()) / static_cast<double>(whole.size());
    const auto total = [&](const std::vector<double>& levels) {
        return std::transform_reduce(levels.begin(), levels.end(), 0.0, std::plus(),
                                     [&](double level) { return std::min(level, most); });
    };
    return total(whole) > 0 ? 1 - total(part) / total(whole) : 0;
}

}  // namespace

double light_cut_by_bounces(const PathTracer& tracer, unsigned samples, const Observer& observer) {
    const kernel::Settings& limited = tracer.scene().settings();
    kernel::Settings unlimited = limited;
    unlimited.max_bounces = limits::bounces;
    const double paths = static_cast<double>(samples) * limited.camera.width * limited.camera.height;
    const double pixels = std::clamp(paths / 1024, fewest_sketch_pixels, 8 * fewest_sketch_pixels);
    return std::max(
        share_lacking(sketch(tracer, limited, pixels, observer), sketch(tracer, unlimited, pixels, observer)), 0.0);
}

bool shows_cutaway(const PathTracer& tracer, const Observer& observer) {
    const kernel::Settings& with = tracer.scene().settings();
    kernel::Settings without = with;
    without.has_cutaways = 0;
    return std::abs(share_lacking(sketch(tracer, without, fewest_sketch_pixels, observer),
                                  sketch(tracer, with, fewest_sketch_pixels, observer))) > 0.005;
}

}  // namespace ibl
