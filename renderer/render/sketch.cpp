#include "render/sketch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <glm/exponential.hpp>

#include "core/limits.hpp"
#include "render/pacer.hpp"
#include "render/variance.hpp"

namespace ibl {
namespace {

constexpr double fewest_sketch_pixels = 1024;

/// About so many pixels of the same view, with their variance, and without photons.
Image sketch_image(const DeviceScene& whole, const PathKernel& paths, kernel::Settings settings, double pixels,
                   const Observer& observer) {
    settings.camera = with_pixels(settings.camera, pixels);
    settings.caustics = {};
    settings.seed = 0;
    const DeviceScene scene = whole.with(settings, whole.buffers());

    const unsigned count = settings.camera.width * settings.camera.height;
    FilmBand film(scene.device(), {.pixels = count});
    film.caustics(1);
    Pacer(scene).run(count, sample_groups, observer, [&](unsigned first, unsigned end) {
        paths.trace(scene, film, first, end, {0, sample_groups});
    });
    Image image{.width = static_cast<int>(count), .height = 1};
    image.rgb.resize(3 * image.pixel_count());
    image.alpha.resize(count);
    add_variance_layers(image, {.color = true});
    film.develop(image);
    return image;
}

/// Their luminance.
std::vector<double> sketch(const DeviceScene& scene, const PathKernel& paths, const kernel::Settings& settings,
                           double pixels, const Observer& observer) {
    const Image image = sketch_image(scene, paths, settings, pixels, observer);
    const std::size_t count = image.pixel_count();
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

kernel::Camera with_pixels(kernel::Camera camera, double pixels) {
    const double zoom = std::sqrt(pixels / camera.width / camera.height);
    const unsigned full_height = camera.height;
    camera.width = static_cast<unsigned>(std::clamp(camera.width * zoom, 1.0, pixels));
    camera.height = static_cast<unsigned>(std::clamp(camera.height * zoom, 1.0, pixels));
    camera.pixel_size *= static_cast<float>(full_height) / static_cast<float>(camera.height);
    return camera;
}

Grain measure_grain(const DeviceScene& scene, const PathKernel& paths, const Observer& observer) {
    const Image image = sketch_image(scene, paths, scene.settings(), fewest_sketch_pixels, observer);
    const auto& variances = image.layers.front().values;
    std::vector<double> levels;
    double noise = 0;
    double lit = 0;
    for (std::size_t i = 0; i < image.pixel_count(); ++i) {
        const double level = luminance(image.color(i));
        const double deviation =
            luminance(glm::sqrt(Color(variances[3 * i], variances[3 * i + 1], variances[3 * i + 2])));
        if (!(level > 0)) continue;
        noise += sample_groups * std::min(std::pow(deviation / level, 2), 1.0);
        lit += 1;
        if (deviation > 0.1 * level) levels.push_back(level);
    }
    if (levels.empty()) return {};
    std::ranges::sort(levels);
    return {levels[levels.size() * 2 / 3], noise / lit};
}

double light_cut_by_bounces(const DeviceScene& scene, const PathKernel& paths, unsigned samples,
                            const Observer& observer) {
    const kernel::Settings& limited = scene.settings();
    kernel::Settings unlimited = limited;
    unlimited.max_bounces = limits::bounces;
    const double traced = static_cast<double>(samples) * limited.camera.width * limited.camera.height;
    const double pixels = std::clamp(traced / 1024, fewest_sketch_pixels, 8 * fewest_sketch_pixels);
    return std::max(share_lacking(sketch(scene, paths, limited, pixels, observer),
                                  sketch(scene, paths, unlimited, pixels, observer)),
                    0.0);
}

bool gains_by_panes(const DeviceScene& scene, const Observer& observer) {
    const kernel::Settings& with = scene.settings();
    if (with.camera.width * with.camera.height < 8 * fewest_sketch_pixels) return true;
    kernel::Settings without = with;
    without.crosses_panes = 0;
    const PathKernel paths(scene);
    const std::vector<double> crossed = sketch(scene, paths, with, fewest_sketch_pixels, observer);
    const std::vector<double> stopped = sketch(scene, paths, without, fewest_sketch_pixels, observer);
    // Light that only chance finds is missing from most pixels, and makes a speck of a few.
    double missed = 0;
    for (std::size_t i = 0; i < crossed.size(); ++i)
        missed += crossed[i] > 1.5 * stopped[i] ? 1 : stopped[i] > 1.5 * crossed[i] ? -1 : 0;
    return missed > 0.02 * static_cast<double>(crossed.size());
}

Silhouette sketch_silhouette(const DeviceScene& scene, const Observer& observer) {
    kernel::Settings unlit = scene.settings();
    unlit.environment.visible = 0;
    unlit.max_bounces = 0;
    const kernel::Camera coarse = with_pixels(unlit.camera, fewest_sketch_pixels);
    return {{coarse.width, coarse.height},
            sketch_image(scene, PathKernel(scene), unlit, fewest_sketch_pixels, observer).alpha};
}

bool shows_cutaway(const DeviceScene& scene, const PathKernel& paths, const Observer& observer) {
    const kernel::Settings& with = scene.settings();
    kernel::Settings without = with;
    without.has_cutaways = 0;
    return std::abs(share_lacking(sketch(scene, paths, without, fewest_sketch_pixels, observer),
                                  sketch(scene, paths, with, fewest_sketch_pixels, observer))) > 0.005;
}

}  // namespace ibl
