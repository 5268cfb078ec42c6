#include "bake/baked_map.hpp"

#include <cmath>
#include <numbers>

#include "prepare/view.hpp"
#include "scene/camera_matrices.hpp"

namespace ibl {
namespace {

constexpr int irradiance_side = 32;

Harmonics harmonics_of(Device& device, const Image& map, double first_azimuth) {
    HarmonicProjection projection(map.width, map.height);
    const std::size_t row = std::size_t{3} * map.width;
    const std::size_t strip = std::max<std::size_t>((1 << 22) / row, 1) * row;
    for (std::size_t first = 0; first < map.rgb.size(); first += strip)
        projection.add_rows(device, first / row,
                            std::span(map.rgb).subspan(first, std::min(strip, map.rgb.size() - first)));
    return projection.result(first_azimuth);
}

/// The heat kernel, which leaves the first band `kept` of itself.
Harmonics blurred(Harmonics terms, double kept) {
    for (std::size_t term = 1; term < terms.size(); ++term) terms[term] *= term < 4 ? kept : kept * kept * kept;
    return terms;
}

/// With a margin for what lies between the directions that are tried.
bool is_ever_negative(const Harmonics& terms) {
    constexpr int directions = 8192;
    for (int i = 0; i < directions; ++i) {
        const glm::dvec3 d = axes_of_orbit(spread_orbit(i, directions))[2];
        const std::array basis{
            1 - 2e-3, d.y, d.z, d.x, d.x * d.y, d.y * d.z, 3 * d.z * d.z - 1, d.x * d.z, d.x * d.x - d.y * d.y};
        glm::dvec3 value(0);
        for (std::size_t term = 0; term < terms.size(); ++term)
            value += terms[term] * harmonic_norm(term) * basis[term];
        if (std::min({value.r, value.g, value.b}) < 0) return true;
    }
    return false;
}

}  // namespace

BakedMap bake_map(Device& device, const CubeFilters& filters, const DeviceMap& map, const Environment& environment,
                  std::span<const BakedLevel> levels, const Observer& observer) {
    const double first_azimuth = -2 * std::numbers::pi * (0.5 + prepare_environment(environment).u_shift);
    const Harmonics radiance = harmonics_of(device, map.image(), first_azimuth);
    const double mean = (radiance[0].r + radiance[0].g + radiance[0].b) / 3 / std::sqrt(4 * std::numbers::pi);
    const MapPatches patches =
        cut_into_patches(map.image(), first_azimuth, levels.size() > 1 ? std::pow(levels[1].roughness, 2) : 1, mean);
    const Memory on_device = device.borrow(patches.list);

    // A level takes about half as long as the one before.
    double done = 0;
    Observer of_level = observer;
    of_level.progress = [&](double share) { observer.progress(done + (1 - done) * share / 2); };
    std::vector<Cubemap> specular;
    for (const auto& [size, roughness] : levels) {
        specular.push_back(roughness == 0
                               ? filters.average(map, environment, mean, size, of_level)
                               : filters.prefilter(patches, on_device, roughness * roughness, size, of_level));
        done += (1 - done) / 2;
    }
    BakedMap baked{std::move(specular), filters.prefilter(patches, on_device, 1, irradiance_side, of_level), radiance};
    const float intensity = map.describe(prepare_environment(environment), {}).intensity;
    const auto brighten = [&](Cubemap& cube) {
        for (Color& texel : cube.texels()) texel *= intensity;
    };
    std::ranges::for_each(baked.specular, brighten);
    brighten(baked.irradiance);
    for (glm::dvec3& term : baked.radiance) term *= intensity;
    return baked;
}

Harmonics irradiance_harmonics(Harmonics radiance) {
    for (std::size_t term = 1; term < radiance.size(); ++term) radiance[term] *= term < 4 ? 2.0 / 3 : 0.25;
    return radiance;
}

Harmonics without_ringing(const Harmonics& irradiance) {
    if (!is_ever_negative(irradiance)) return irradiance;
    double low = 0;
    double high = 1;
    for (int step = 0; step < 12; ++step) {
        const double middle = (low + high) / 2;
        (is_ever_negative(blurred(irradiance, middle)) ? high : low) = middle;
    }
    return blurred(irradiance, low);
}

}  // namespace ibl
