#include "prepare/map_sampling.hpp"

#include <algorithm>
#include <numbers>

#include <doctest/doctest.h>
#include <glm/common.hpp>

#include "kernel/chi_squared.hpp"
#include "render/device_map.hpp"
#include "support/probe.hpp"
#include "support/render.hpp"

namespace ibl::test {
namespace {

using std::numbers::pi;

constexpr int width = 64;
constexpr int height = 32;
constexpr int sun_row = 9;
constexpr float sun = 1e5F;

/// A sky of 1 with a sun of one texel.
Image sunny_map(int sun_column) {
    Image map = paint(width, height, [](glm::dvec2) { return Color(1); });
    std::fill_n(&map.rgb[std::size_t{3} * (sun_row * width + sun_column)], 3, 1 + sun);
    return map;
}

/// For each sample: u and v of its direction, the solid angle that it stands for, and the radiance there.
std::vector<glm::vec4> sample_map(const Image& map, const glm::ivec3& normal) {
    DeviceMap on_device(device(), map, MapStorage::buffer);
    on_device.prepare_sampling(device(), false);
    const kernel::Environment environment = on_device.describe({.intensity = 1, .shift_cosine = 1});
    const Probe probe{R"(
#include "light/environment.cl"
float4 probe(float4 in, Data data) {
    const uint jitter = (uint)(in.y * 0x1p16f) << 16 | (uint)(in.z * 0x1p16f);
    const Facing facing = environment_facing(data.constants, data.first, normalized(vec3(NX, NY, NZ)), 0);
    const MapSample sample = environment_sample(data.constants, data.second, data.first, facing, in.x, jitter);
    const Vec3 to = sample.direction;
    const MapLookup lookup = environment_lookup(data.constants, data.second, to);
    const float radiance = environment_light(data.constants, data.second, lookup).radiance.x;
    return (float4)(0.5f + 0.5f * atan2pi(to.z, to.x), atan2pi(hypot(to.x, to.z), to.y), sample.solid_angle, radiance);
})",
                      {{"MAP_IS_IMAGE", 0}, {"NX", normal.x}, {"NY", normal.y}, {"NZ", normal.z}},
                      device().upload(std::span(&environment, 1)),
                      on_device.slots(),
                      on_device.texels()};
    return probe(random_inputs(400'000));
}

std::span<const glm::vec4> slots_of(const MapSampling& sampling, std::size_t facing) {
    return std::span(sampling.table).subspan(kernel::MAP_FACINGS + facing * kernel::MAP_SLOTS, kernel::MAP_SLOTS);
}

/// The area that two rectangles (left, top, width, height) share, with u wrapping around.
double overlap(const glm::dvec4& a, const glm::dvec4& b) {
    const auto shared = [](double start, double length, double other_start, double other_length) {
        return std::max(0.0, std::min(start + length, other_start + other_length) - std::max(start, other_start));
    };
    const double down = shared(a.y, a.w, b.y, b.w);
    return down == 0 ? 0 : down * (shared(a.x, a.z, b.x, b.z) + shared(a.x - 1, a.z, b.x, b.z));
}

constexpr int bins_per_side = 20;
constexpr int bin_count = bins_per_side * bins_per_side;

glm::dvec4 bin_rectangle(int bin) {
    return glm::dvec4(glm::ivec4(bin % bins_per_side, bin / bins_per_side, 1, 1)) / double{bins_per_side};
}

TEST_CASE("the map's slots cover every part of it once") {
    for (const Image& map : {sunny_map(0), sunny_map(40), compass_map()}) {
        for (const std::size_t facing : {0, 5, 13, 27}) {
            const MapSampling sampling = build_map_sampling(map, facing == 5);
            for (int bin = 0; bin < bin_count; ++bin) {
                double covered = 0;
                for (const glm::vec4& slot : slots_of(sampling, facing)) covered += overlap(slot, bin_rectangle(bin));
                CHECK(covered * bin_count == doctest::Approx(1).epsilon(1e-5));
            }
        }
    }
}

TEST_CASE("directions fall into each slot equally often, and evenly within it") {
    const Image map = compass_map();
    const MapSampling sampling = build_map_sampling(map, false);
    const std::vector<glm::vec4> samples = sample_map(map, {1, 0, -1});
    std::vector<double> observed(bin_count);
    for (const glm::vec4& sample : samples) {
        const glm::ivec4 bin = glm::min(glm::ivec4(glm::fract(sample) * float{bins_per_side}), bins_per_side - 1);
        ++observed[bin.y * bins_per_side + bin.x];
    }
    const double per_slot = static_cast<double>(samples.size()) / int{kernel::MAP_SLOTS};
    std::vector<double> expected(bin_count);
    for (int bin = 0; bin < bin_count; ++bin) {
        for (const glm::vec4& slot : slots_of(sampling, 9 * 2 + 3 * 1 + 0))
            expected[bin] += per_slot * overlap(slot, bin_rectangle(bin)) / (slot.z * slot.w);
    }
    CHECK(misfit(observed, expected) < largest_misfit);
}

TEST_CASE("samples integrate a map with a sun of one texel, also on the seam") {
    // Bilinear lookups make a tent of the texel, and a tent of half-width h scales a sine by sinc^2(h / 2).
    const double step = pi / height;
    const double tent =
        2 * pi / width * step * std::sin((sun_row + 0.5) * step) * std::pow(std::sin(step / 2) / (step / 2), 2);
    for (const int column : {0, 40, width - 1}) {
        const std::vector<glm::vec4> samples = sample_map(sunny_map(column), {0, 1, 0});
        double sum = 0;
        for (const glm::vec4& sample : samples) sum += sample.z * (sample.w - 1);
        CHECK(sum / static_cast<double>(samples.size()) == doctest::Approx(sun * tent).epsilon(1e-3));
    }
}

}  // namespace
}  // namespace ibl::test
