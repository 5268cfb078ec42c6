#include "compare/noise/noise_comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <random>

#include <doctest/doctest.h>

#include "image/provenance.hpp"

namespace ibl {
namespace {

constexpr int side = 64;

using Sampler = std::function<double(double)>;  // from a uniform number in [0, 1) to a sample

double even_light(double random) { return 0.5 + random; }
double fireflies(double random) { return random < 1e-3 ? 500 : 0.5; }

std::size_t first_value(int x, int y) { return 3 * static_cast<std::size_t>(y * side + x); }

/// A grey image of mean 1 whose variance comes from four groups of samples, as in a render.
Image simulate(const Sampler& sampler, unsigned samples, std::uint32_t seed) {
    std::mt19937 random(seed);
    Image image;
    image.width = image.height = side;
    Layer variance{"variance", {"variance.R", "variance.G", "variance.B"}, {}, true};
    for (std::size_t pixel = 0; pixel < image.pixel_count(); ++pixel) {
        std::array<double, 4> groups{};
        for (unsigned sample = 0; sample < samples; ++sample) {
            groups[sample % 4] += sampler(std::ldexp(static_cast<double>(random()), -32)) * 4 / samples;
        }
        const double mean = (groups[0] + groups[1] + groups[2] + groups[3]) / 4;
        double squares = 0;
        for (const double group : groups) squares += (group - mean) * (group - mean);
        image.rgb.insert(image.rgb.end(), 3, static_cast<float>(mean));
        variance.values.insert(variance.values.end(), 3, static_cast<float>(squares / 12));
    }
    image.layers.push_back(variance);
    Provenance provenance;
    provenance.version = "test";
    provenance.integrator = "path";
    provenance.seed = seed;
    provenance.samples = samples;
    record_provenance(provenance, image);
    return image;
}

Image exact() {
    Image image;
    image.width = image.height = side;
    image.rgb.assign(3 * image.pixel_count(), 1.0F);
    return image;
}

Image without_variance(Image image) {
    image.layers.clear();
    return image;
}

Image scaled(Image image, double factor, const PixelRegion& region = {0, 0, side, side}) {
    for (int y = region.y; y < region.y + region.height; ++y) {
        for (std::size_t value = first_value(region.x, y); value < first_value(region.x + region.width, y); ++value) {
            image.rgb[value] *= static_cast<float>(factor);
        }
    }
    return image;
}

TEST_CASE("noise alone is no change, whatever the fireflies, the samples and which image has a variance") {
    for (const Sampler& sampler : {Sampler(even_light), Sampler(fireflies)}) {
        const Image converged = simulate(sampler, 1024, 100);
        for (std::uint32_t seed = 0; seed < 8; seed += 2) {
            const Image noisy = simulate(sampler, 16, seed);
            const Image other = simulate(sampler, 16, seed + 1);
            CHECK(compare_with_noise(noisy, other).agree);
            CHECK(compare_with_noise(noisy, without_variance(other)).agree);
            CHECK(compare_with_noise(noisy, converged).agree);
            CHECK(compare_with_noise(converged, noisy).agree);
            CHECK(compare_with_noise(without_variance(noisy), converged).agree);
        }
    }
    CHECK(compare_with_noise(simulate(even_light, 16, 1), exact()).agree);
}

TEST_CASE("a change far below a pixel's noise is found, placed and measured") {
    const Image golden = simulate(even_light, 16, 1);
    const NoiseVerdict verdict = compare_with_noise(scaled(simulate(even_light, 16, 2), 0.95, {32, 0, 32, 32}), golden);
    REQUIRE_FALSE(verdict.agree);
    CHECK(verdict.region.value().x == 32);
    CHECK(verdict.region.value().y == 0);
    CHECK(std::abs(verdict.change.value() + 0.05) < 0.01);
    CHECK_FALSE(verdict.smallest_change);
}

TEST_CASE("a gain is found against more samples, a borrowed variance and an exact image") {
    const Image image = scaled(simulate(even_light, 16, 1), 1.03);
    CHECK_FALSE(compare_with_noise(image, simulate(even_light, 256, 2)).agree);
    CHECK_FALSE(compare_with_noise(image, without_variance(simulate(even_light, 16, 2))).agree);
    CHECK_FALSE(compare_with_noise(image, exact()).agree);
}

TEST_CASE("one pixel that changes while its variance stays is found") {
    const Image image = scaled(simulate(even_light, 64, 1), 3, {20, 30, 1, 1});
    const NoiseVerdict verdict = compare_with_noise(image, simulate(even_light, 64, 2));
    REQUIRE_FALSE(verdict.agree);
    CHECK(verdict.region.value().x == 20);
    CHECK(verdict.region.value().width == 1);
}

TEST_CASE("a slight gain is reported as one, though the golden has a firefly that outweighs it") {
    Image golden = scaled(simulate(even_light, 16, 1), 400, {20, 30, 1, 1});
    std::fill_n(&golden.layers[0].values[first_value(20, 30)], 3, 400.0F * 400.0F);
    const NoiseVerdict verdict = compare_with_noise(scaled(simulate(even_light, 16, 2), 1.02), golden);
    REQUIRE_FALSE(verdict.agree);
    CHECK(std::abs(verdict.change.value() - 0.02) < 0.005);
}

TEST_CASE("the smallest change that a pass names does fail, and a third of it does not") {
    const Image image = simulate(even_light, 16, 1);
    const Image golden = simulate(even_light, 16, 2);
    const double gain = compare_with_noise(image, golden).smallest_change.value();
    CHECK_FALSE(compare_with_noise(scaled(image, 1 + 1.05 * gain), golden).agree);
    CHECK(compare_with_noise(scaled(image, 1 + gain / 3), golden).agree);
}

TEST_CASE("noise-free pixels may differ by rounding, or fall across an edge, and no more") {
    CHECK(compare_with_noise(scaled(exact(), 1 + std::ldexp(1.0, -11)), exact()).agree);
    CHECK_FALSE(compare_with_noise(scaled(exact(), 1.005), exact()).agree);
    CHECK_FALSE(compare_with_noise(scaled(exact(), 1.01, {5, 5, 1, 1}), exact()).agree);

    const Image edge = scaled(exact(), 100, {0, 0, 32, side});
    CHECK(compare_with_noise(scaled(edge, 100, {32, 9, 1, 1}), edge).agree);
    CHECK_FALSE(compare_with_noise(scaled(edge, 100, {32, 0, 1, side}), edge).agree);
}

Image with_photons(Image image) {
    Provenance provenance = read_provenance(image).value();
    provenance.has_photons = true;
    record_provenance(provenance, image);
    return image;
}

/// As if each pixel's noise came from photons that light 2 × 2 pixels. Its variance is still true.
Image with_shared_noise(Image image) {
    const Image apart = image;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            float noise = 0;
            for (const int corner : {0, 1, 2, 3}) {
                noise += apart.rgb[first_value((x + corner % 2) % side, (y + corner / 2) % side)] - 1;
            }
            std::fill_n(&image.rgb[first_value(x, y)], 3, 1 + noise / 2);
        }
    }
    return with_photons(image);
}

TEST_CASE("noise that neighbours share is no change, and hides none") {
    const Image golden = with_shared_noise(simulate(even_light, 16, 0));
    for (std::uint32_t seed = 1; seed < 30; ++seed) {
        CHECK(compare_with_noise(with_shared_noise(simulate(even_light, 16, seed)), golden).agree);
    }
    CHECK_FALSE(compare_with_noise(scaled(with_shared_noise(simulate(even_light, 16, 1)), 1.03), golden).agree);
}

TEST_CASE("a peak may be lower by the blur of fewer samples, but not lost") {
    const auto peak = [](unsigned samples, std::uint32_t seed, double height) {
        return with_photons(scaled(simulate(even_light, samples, seed), height, {20, 30, 1, 1}));
    };
    const Image golden = peak(1024, 1, 100);
    CHECK(compare_with_noise(peak(128, 2, 85), golden).agree);
    CHECK_FALSE(compare_with_noise(peak(1024, 2, 85), golden).agree);
    CHECK_FALSE(compare_with_noise(peak(128, 2, 1), golden).agree);
}

TEST_CASE("alpha counts, and a missing alpha is 1") {
    Image image = exact();
    image.alpha.assign(image.pixel_count(), 1.0F);
    CHECK(compare_with_noise(image, exact()).agree);
    image.alpha[100] = 0.9F;
    CHECK_FALSE(compare_with_noise(image, exact()).agree);
}

}  // namespace
}  // namespace ibl
