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

/// Runs `body`, which sees `sample`, its `light` and the `facing` of `normal`, on many samples of the map.
std::vector<glm::vec4> probe_samples(const Image& map, const glm::ivec3& normal, bool upper_half_only,
                                     const std::string& body) {
    DeviceMap on_device(device(), map, MapTexture::buffer);
    const DeviceMap::Sampling& sampling = on_device.sampling(device(), upper_half_only, false);
    const kernel::Environment environment = on_device.describe({.intensity = 1, .shift_cosine = 1}, sampling);
    const Probe probe{R"(
#include "environment/slots.cl"
float4 probe(float4 in, Data data) {
    const uint bits = hash(as_uint(in.y) ^ hash(as_uint(in.z)));
    const Facing facing = environment_facing(data.constants, data.first, normalized(vec3(NX, NY, NZ)), 0);
    const MapSample sample = environment_sample(data.constants, data.first, pick_slot(data.first, COARSE_SLOTS, facing, in.x, bits), bits);
    const MapLight light = texel_light(data.constants, data.second, sample.texel);
)" + body + "}",
                      {{"MAP_IS_IMAGE", 0}, {"NX", normal.x}, {"NY", normal.y}, {"NZ", normal.z}},
                      device().upload(std::span(&environment, 1)),
                      sampling.tables,
                      on_device.texels()};
    return probe(random_inputs(400'000));
}

/// For each sample: u and v of its direction, the solid angle that it stands for, and its texel's radiance.
std::vector<glm::vec4> sample_map(const Image& map, const glm::ivec3& normal) {
    return probe_samples(map, normal, false, R"(
    const Vec3 to = sample.direction;
    return (float4)(0.5f + 0.5f * atan2pi(to.z, to.x), atan2pi(hypot(to.x, to.z), to.y), sample.solid_angle,
                    light.radiance.x);)");
}

/// In uv.
std::vector<glm::dvec4> slots_of(const MapSampling& sampling, const Image& map) {
    std::vector<glm::dvec4> slots;
    slots.reserve(sampling.slots.size());
    for (const glm::vec4& slot : sampling.slots)
        slots.push_back(glm::dvec4(slot) / glm::dvec4(map.width, map.height, map.width, map.height));
    return slots;
}

std::vector<double> probability_of_slots(const MapSampling& sampling, int facing) {
    std::vector<double> probability(sampling.slots.size());
    for (int run = 0; run < kernel::MAP_RUNS; ++run) {
        const double start = sampling.tables->runs[facing][run];
        const double end = sampling.tables->runs[facing][run + 1];
        for (auto slot = static_cast<int>(start); slot < end; ++slot)
            probability[slot] +=
                (std::min(end, slot + 1.0) - std::max<double>(start, slot)) / (end - start) / int{kernel::MAP_RUNS};
    }
    return probability;
}

/// The area that two rectangles (left, top, width, height) share.
double overlap(const glm::dvec4& a, const glm::dvec4& b) {
    const auto shared = [](double start, double length, double other_start, double other_length) {
        return std::max(0.0, std::min(start + length, other_start + other_length) - std::max(start, other_start));
    };
    return shared(a.x, a.z, b.x, b.z) * shared(a.y, a.w, b.y, b.w);
}

/// The share of a slot's directions that fall between `from` and `to` along one axis, when each is moved by up to
/// half a `texel`.
double blurred_share(double start, double length, double texel, double from, double to) {
    const auto below = [&](double limit) {
        const auto ramp = [&](double corner) {
            return std::pow(std::max(limit - (start - texel / 2 + corner), 0.0), 2) / 2;
        };
        return (ramp(0) - ramp(length) - ramp(texel) + ramp(length + texel)) / (length * texel);
    };
    return below(to) - below(from);
}

/// Directions wrap in u, and fold back at the poles.
double share_in_bin(const glm::dvec4& slot, const Image& map, const glm::dvec4& bin) {
    double across = 0;
    for (const double left : {bin.x - 1, bin.x, bin.x + 1})
        across += blurred_share(slot.x, slot.z, 1.0 / map.width, left, left + bin.z);
    double down = 0;
    for (const double top : {-bin.y - bin.w, bin.y, 2 - bin.y - bin.w})
        down += blurred_share(slot.y, slot.w, 1.0 / map.height, top, top + bin.w);
    return across * down;
}

constexpr int bins_per_side = 20;
constexpr int bin_count = bins_per_side * bins_per_side;

glm::dvec4 bin_rectangle(int bin) {
    return glm::dvec4(glm::ivec4(bin % bins_per_side, bin / bins_per_side, 1, 1)) / double{bins_per_side};
}

TEST_CASE("the map's slots cover every part of it once, and each facing can pick every slot") {
    for (const Image& map : {sunny_map(0), sunny_map(40), compass_map()}) {
        for (const bool upper_half_only : {false, true}) {
            const MapSampling sampling =
                build_map_sampling(map, upper_half_only, upper_half_only ? kernel::FINE_SLOTS : kernel::COARSE_SLOTS);
            const std::vector<glm::dvec4> slots = slots_of(sampling, map);
            for (int bin = 0; bin < bin_count; ++bin) {
                double covered = 0;
                for (const glm::dvec4& slot : slots) covered += overlap(slot, bin_rectangle(bin));
                CHECK(covered * bin_count == doctest::Approx(1).epsilon(1e-5));
            }
            for (int facing = 0; facing < kernel::MAP_FACINGS; ++facing)
                CHECK(std::ranges::min(probability_of_slots(sampling, facing)) > 0);
        }
    }
}

TEST_CASE("directions fall into each run equally often, and see its texels by their bilinear weights") {
    const Image map = compass_map();
    const MapSampling sampling = build_map_sampling(map, false);
    const std::vector<glm::dvec4> slots = slots_of(sampling, map);
    const std::vector<double> probability = probability_of_slots(sampling, 9 * 2 + 3 * 1 + 0);
    const std::vector<glm::vec4> samples = sample_map(map, {1, 0, -1});
    std::vector<double> observed(bin_count);
    for (const glm::vec4& sample : samples) {
        const glm::ivec4 bin = glm::min(glm::ivec4(glm::fract(sample) * float{bins_per_side}), bins_per_side - 1);
        ++observed[bin.y * bins_per_side + bin.x];
    }
    std::vector<double> expected(bin_count);
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
        const glm::dvec4 reach =
            slots[slot] + glm::dvec4(-1, -1, 2, 2) / glm::dvec4(map.width, map.height, map.width, map.height);
        for (int bin = 0; bin < bin_count; ++bin) {
            if (reach.x > 0 && reach.x + reach.z < 1 && overlap(reach, bin_rectangle(bin)) == 0) continue;
            expected[bin] += static_cast<double>(samples.size()) * probability[slot] *
                             share_in_bin(slots[slot], map, bin_rectangle(bin));
        }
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

TEST_CASE("no sample stands for much more than its share, though the ground just under the horizon is bright") {
    const Image map = paint(width, height, [](glm::dvec2 uv) {
        return Color(uv.y > 0.5 ? 100 : uv.x < 0.01 ? 200 : 1);
    });
    // The importance over the true pdf, which would be 1 everywhere if the slots were perfect.
    float largest = 0;
    const std::string body =
        "return environment_importance(facing.weight, sample.direction, light) * sample.solid_angle;";
    for (const glm::vec4& ratio : probe_samples(map, {-1, 0, 0}, true, body)) largest = std::max(largest, ratio.x);
    CHECK(largest > 0.9F);
    CHECK(largest < 10);
}

TEST_CASE("over a floor, a sun in the row that straddles or touches the horizon is still sampled") {
    for (const int rows : {1, 32, 33}) {
        Image map = paint(width, rows, [](glm::dvec2) { return Color(0); });
        map.rgb[std::size_t{3} * (rows / 2) * width] = sun;
        const std::vector<glm::vec4> found = probe_samples(map, {-1, 0, 0}, true, "return light.excess > 0;");
        CHECK(std::ranges::count(found, glm::vec4(1)) > 0.9 * static_cast<double>(found.size()));
    }
}

TEST_CASE("a random texel is on average the bilinear lookup, also on the seam and at the poles") {
    // 4 x 2 texels that hold 1, 2, 4 ... 128. Texel centres are at u = 1/8, 3/8 ... and v = 1/4, 3/4.
    const Image map =
        paint(4, 2, [](glm::dvec2 uv) { return Color(std::exp2(std::floor(4 * uv.x) + 4 * std::floor(2 * uv.y))); });
    const DeviceMap on_device(device(), map, MapTexture::buffer);
    const kernel::Environment environment = on_device.describe({.intensity = 1}, {});
    const Probe probe{R"(
#include "environment/lookup.cl"
#include "sampling/random.cl"
float4 probe(float4 in, Data data) {
    const Vec3 to = vec3(-sinpi(in.w) * cospi(2 * in.z), cospi(in.w), -sinpi(in.w) * sinpi(2 * in.z));
    const TexelAddress texel = random_texel(data.constants, to, hash(as_uint(in.x) ^ hash(as_uint(in.y))));
    return texel_light(data.constants, data.second, texel).radiance.x;
})",
                      {{"MAP_IS_IMAGE", 0}},
                      device().upload(std::span(&environment, 1)),
                      device().allocate(0),
                      on_device.texels()};
    for (const glm::vec3 u_v_value :
         {glm::vec3(0.5F, 0.5F, (2 + 4 + 32 + 64) / 4.0F), glm::vec3(1 / 16.0F, 0.25F, 0.75F + 2),
          glm::vec3(0.375F, 0.05F, 2), glm::vec3(15 / 16.0F, 0.95F, 96 + 4)}) {
        std::vector<glm::vec4> inputs = random_inputs(400'000);
        for (glm::vec4& input : inputs) input = {input.x, input.y, u_v_value.x, u_v_value.y};
        double sum = 0;
        for (const glm::vec4& texel : probe(inputs)) sum += texel.x;
        CHECK(sum / static_cast<double>(inputs.size()) == doctest::Approx(u_v_value.z).epsilon(0.007));
    }
}

}  // namespace
}  // namespace ibl::test
