#include "image/round_probe.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include "core/parallel.hpp"
#include "image/bad_texels.hpp"

namespace ibl {
namespace {

double quantile_of(std::vector<double> values, double share) {
    if (values.empty()) return 0;
    const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
    std::ranges::nth_element(values, place);
    return *place;
}

Color probe_at(const Image& probe, RoundProbe kind, glm::dvec2 uv) {
    using std::numbers::pi;
    const double sine = std::sin(pi * uv.y);
    const glm::dvec2 sideways(-sine * std::cos(2 * pi * uv.x), -std::cos(pi * uv.y));  // right and down
    const double from_camera = std::atan2(glm::length(sideways), -sine * std::sin(2 * pi * uv.x));
    const glm::dvec2 size(probe.width, probe.height);
    // The outermost pixels are partly what lay round the ball.
    const double radius = std::min(kind == RoundProbe::angular ? from_camera / pi : std::sin(from_camera / 2),
                                   std::max(1 - 3 / std::min(size.x, size.y), 0.5));
    const glm::dvec2 place = (1.0 + sideways * (radius / std::max(glm::length(sideways), 1e-30))) * size / 2.0 - 0.5;
    const glm::dvec2 first = glm::floor(place);
    const auto texel = [&](int right, int down) {
        const glm::ivec2 at =
            glm::clamp(glm::ivec2(first) + glm::ivec2(right, down), glm::ivec2(0), glm::ivec2(size) - 1);
        return probe.color(static_cast<std::size_t>(at.y) * probe.width + at.x);
    };
    const glm::vec2 share = place - first;
    return glm::mix(glm::mix(texel(0, 0), texel(1, 0), share.x), glm::mix(texel(0, 1), texel(1, 1), share.x), share.y);
}

}  // namespace

Image unwrap_round_probe(const Image& probe, RoundProbe kind) {
    constexpr int samples = 2;  // along each side of a texel, so that a sun of one pixel keeps its light
    const int side = std::max({probe.width, probe.height, 32});
    Image map{.width = 2 * side, .height = side, .from_integers = probe.from_integers};
    map.rgb.resize(3 * map.pixel_count());
    parallel_for(map.pixel_count(), 1 << 12, [&](std::size_t begin, std::size_t end) {
        for (std::size_t texel = begin; texel < end; ++texel) {
            const glm::dvec2 corner(texel % map.width, texel / map.width);
            Color sum(0);
            for (int i = 0; i < samples * samples; ++i) {
                const glm::dvec2 within = (glm::dvec2(glm::ivec2(i % samples, i / samples)) + 0.5) / double{samples};
                sum += probe_at(probe, kind, (corner + within) / glm::dvec2(map.width, map.height));
            }
            for (int c = 0; c < 3; ++c) map.rgb[3 * texel + c] = sum[c] / (samples * samples);
        }
    });
    return map;
}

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
