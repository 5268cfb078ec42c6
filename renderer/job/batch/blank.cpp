#include "job/batch/blank.hpp"

#include <cmath>

#include "render/sketch.hpp"

namespace ibl {
namespace {

/// Tells how much of a pixel objects cover, by the cheapest means that the picture leaves.
std::function<float(std::size_t)> cover_of(Engine& engine, const Scene& scene, const Image& image) {
    if (const Layer* mask = image.find_layer("mask")) return [mask](std::size_t pixel) { return mask->values[pixel]; };
    if (!scene.environment.visible || scene.render.integrator == Integrator::raycast)
        return [&image](std::size_t pixel) { return image.opacity(pixel); };
    return [&image, sketch = sketch_silhouette(engine.stage().scene(), {})](std::size_t pixel) {
        const Placement place = image.place();
        const glm::dvec2 own(place.x + static_cast<int>(pixel % image.width),
                             place.y + static_cast<int>(pixel / image.width));
        const glm::ivec2 cell =
            (own + 0.5) / glm::dvec2(place.whole_width, place.whole_height) * glm::dvec2(sketch.size);
        return sketch.alpha[cell.y * sketch.size.x + cell.x];
    };
}

}  // namespace

std::string blankness_of(Engine& engine, const Scene& scene, const Image& image) {
    // A screen shows this as 10 of 255. An automatic exposure brings up all but black.
    const double dim = scene.film.exposure ? 0.003 * std::exp2(-*scene.film.exposure) : 1e-9;
    const auto cover = cover_of(engine, scene, image);
    bool shows_any = false;
    std::size_t covered = 0;
    std::size_t lit = 0;
    for (std::size_t pixel = 0; pixel < image.pixel_count(); ++pixel) {
        shows_any |= cover(pixel) > 0.05F;
        if (cover(pixel) < 0.9F) continue;
        ++covered;
        if (luminance(image.color(pixel)) > dim) ++lit;
    }
    if (!shows_any) return "empty";
    return 10 * lit < covered ? "dark" : "";
}

}  // namespace ibl
