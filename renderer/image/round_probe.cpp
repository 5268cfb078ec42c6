#include "image/round_probe.hpp"

#include <algorithm>
#include <vector>

#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include "image/bad_texels.hpp"

namespace ibl {
namespace {

double quantile_of(std::vector<double> values, double share) {
    if (values.empty()) return 0;
    const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
    std::ranges::nth_element(values, place);
    return *place;
}

}  // namespace

bool looks_like_round_probe(const Image& image) {
    constexpr int samples = 64;
    const glm::ivec2 size(image.width, image.height);
    const int diameter = std::min(size.x, size.y);
    if (diameter < 16) return false;
    const glm::dvec3 blank = as_light(image.color(0));
    // How far from blank the pixels are.
    std::vector<double> inside;
    std::vector<double> at_rim;
    std::vector<double> outside;
    for (int i = 0; i < samples * samples; ++i) {
        const glm::ivec2 pixel = (2 * glm::ivec2(i % samples, i / samples) + 1) * size / (2 * samples);
        const double radius = glm::length(glm::dvec2(2 * pixel + 1 - size)) / diameter;
        const glm::dvec3 color = as_light(image.color(static_cast<std::size_t>(pixel.y) * size.x + pixel.x));
        if (radius > 0.95 && radius < 1.05) continue;
        (radius > 1 ? outside : radius > 0.8 ? at_rim : inside).push_back(glm::distance(color, blank));
    }
    // A broad lamp fades towards its rim, and a probe does not.
    const double usual_at_rim = quantile_of(at_rim, 0.5);
    return usual_at_rim > 0.1 * quantile_of(inside, 0.5) && quantile_of(outside, 0.98) < 0.05 * usual_at_rim;
}

}  // namespace ibl
