#include <numbers>
#include <set>

#include <doctest/doctest.h>

#include "kernel/chi_squared.hpp"
#include "prepare/pixel_filter.hpp"
#include "support/probe.hpp"

namespace ibl::test {
namespace {

/// The share of a Blackman-Harris window that lies before `t`, from 0 to 1.
double blackman_harris_share(double t) {
    const auto term = [&](int k) { return std::sin(2 * std::numbers::pi * k * t) / (2 * std::numbers::pi * k); };
    return t + (-0.48829 * term(1) + 0.14128 * term(2) - 0.01168 * term(3)) / 0.35875;
}

double box_share(double t) { return t; }

double filter_misfit(PixelFilter filter, double width, double (*share_before)(double)) {
    constexpr int bins = 20;
    constexpr std::size_t samples = 20'000;
    const Probe probe{.source = R"(
#include "camera/filter.cl"
float4 probe(float4 in, Data data) { return filter_offset(data.first, in.x); })",
                      .first = device().upload(inverse_filter_distribution(filter))};
    std::vector<double> observed(bins);
    for (const glm::vec4& offset : probe(random_inputs(samples)))
        ++observed.at(static_cast<std::size_t>((offset.x / width + 0.5) * bins));
    std::vector<double> expected(bins);
    for (int bin = 0; bin < bins; ++bin)
        expected[bin] = samples * (share_before((bin + 1.0) / bins) - share_before(1.0 * bin / bins));
    return misfit(observed, expected);
}

TEST_CASE("offsets within a pixel follow the filter") {
    CHECK(filter_misfit(PixelFilter::box, 1, box_share) < largest_misfit);
    CHECK(filter_misfit(PixelFilter::blackman_harris, 3, blackman_harris_share) < largest_misfit);
    CHECK(filter_misfit(PixelFilter::blackman_harris, 3.3, blackman_harris_share) > largest_misfit);
}

std::vector<glm::vec4> sobol_points(int count, int pixel, int dimension) {
    const Probe probe{R"(
#include "sampling/sobol.cl"
float4 probe(float4 in, Data data) {
    const Vec2 u = stratified_pair(sampler_at(sampler_stream(7, (uint)in.y, 0), (uint)in.x), (int)in.z);
    return (float4)(u.x, u.y, 0, 0);
})"};
    std::vector<glm::vec4> inputs(count);
    for (int index = 0; index < count; ++index) inputs[index] = glm::vec4(index, pixel, dimension, 0);
    return probe(inputs);
}

/// Whether each box of every grid of as many boxes as points, with sides that are powers of two, holds one point.
bool is_net(const std::vector<glm::vec4>& points) {
    for (std::size_t columns = 1; columns <= points.size(); columns *= 2) {
        const std::size_t rows = points.size() / columns;
        std::set<std::pair<int, int>> boxes;
        for (const glm::vec4& point : points)
            boxes.emplace(point.x * static_cast<float>(columns), point.y * static_cast<float>(rows));
        if (boxes.size() != points.size()) return false;
    }
    return true;
}

TEST_CASE("the first 2^m Sobol points are a (0, m, 2)-net in every pixel and dimension") {
    for (int m = 1; m <= 10; ++m) {
        for (const int dimension : {0, 1, 37}) CHECK(is_net(sobol_points(1 << m, 1000 * m, dimension)));
    }
    CHECK_FALSE(is_net(random_inputs(64)));
}

TEST_CASE("pixels and dimensions do not share their points") {
    CHECK(sobol_points(4, 0, 0).front() != sobol_points(4, 1, 0).front());
    CHECK(sobol_points(4, 0, 0).front() != sobol_points(4, 0, 1).front());
}

}  // namespace
}  // namespace ibl::test
