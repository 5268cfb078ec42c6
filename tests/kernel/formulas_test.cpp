#include <algorithm>
#include <numbers>

#include <doctest/doctest.h>

#include "shared/display.h"
#include "support/probe.hpp"
#include "support/render.hpp"

namespace ibl::test {
namespace {

using doctest::Approx;

TEST_CASE("sine, cosine and arc tangent agree with the C library") {
    const Probe probe{R"(
#include "math/trig.cl"
float4 probe(float4 in, Data data) {
    const Vec2 circle = unit_circle(in.x);
    return (float4)(circle.x, circle.y, atan2_turns(in.y, in.z), 0);
})"};
    constexpr double turn = 2 * std::numbers::pi;
    std::vector<glm::vec4> inputs = random_inputs(5000);
    for (glm::vec4& input : inputs) input = 3.9F * input - 1.95F;
    inputs.insert(inputs.end(), {{0, 0, 0, 0}, {0.25, 1, 0, 0}, {0.5, 0, -1, 0}, {-0.25, -1, 0, 0}, {1, 1, 1, 0}});
    const std::vector<glm::vec4> results = probe(inputs);
    float worst = 0;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const glm::dvec4 in = inputs[i];
        const Color expected(std::cos(turn * in.x), std::sin(turn * in.x), std::atan2(in.y, in.z) / turn);
        worst = std::max(worst, difference(results[i], expected));
    }
    CHECK(worst < 5e-7F);
}

TEST_CASE("Fresnel's reflectance and Snell's law match their closed forms") {
    const Probe probe{R"(
#include "material/fresnel.cl"
float4 probe(float4 in, Data data) {
    const Vec3 light = refract(vec3(sin(in.x), 0, cos(in.x)), vec3(0, 0, 1), in.y);
    return (float4)(dielectric_reflectance(cos(in.x), in.y), light.x, light.z, schlick_weight(cos(in.x)));
})"};
    CHECK(probe.at({0, 1.5, 0, 0}).x == Approx(0.04));
    CHECK(probe.at({1.5, 1, 0, 0}).x == Approx(0));
    CHECK(probe.at({std::asin(1 / 1.5) + 0.001, 1 / 1.5, 0, 0}).x == Approx(1));
    for (const auto& [angle, eta] : {std::pair{0.3, 1.33}, {std::atan(1.5), 1.5}, {1.5, 2.4}, {0.7, 1 / 1.5}}) {
        const double beyond = std::asin(std::sin(angle) / eta);
        const double perpendicular = std::sin(angle - beyond) / std::sin(angle + beyond);
        const double parallel = std::tan(angle - beyond) / std::tan(angle + beyond);
        const glm::vec4 result = probe.at({angle, eta, 0, 0});
        CHECK(result.x == Approx((perpendicular * perpendicular + parallel * parallel) / 2));
        CHECK(result.y == Approx(-std::sin(beyond)));
        CHECK(result.z == Approx(-std::cos(beyond)));
        CHECK(result.w == Approx(std::pow(1 - std::cos(angle), 5)));
    }
}

Color tonemap(int curve, const Color& color) {
    const Probe probe{R"(
#include "post/tonemap.cl"
float4 probe(float4 in, Data data) { return (float4)(tonemap((int)in.w, in.xyz), 0); })"};
    return probe.at({color, curve});
}

TEST_CASE("PBR Neutral gives base colours back, and compresses highlights as Khronos specifies") {
    const Color base(0.7, 0.3, 0.05);
    CHECK(difference(tonemap(kernel::TONEMAP_NEUTRAL, base + 0.04F), base) < 1e-6F);
    CHECK(difference(tonemap(kernel::TONEMAP_NEUTRAL, Color(0.04F)), Color(6.25F * 0.04F * 0.04F)) < 1e-6F);
    const Color bright(4, 2, 1);
    const float peak = 1 - 0.24F * 0.24F / (4 + 0.24F - 0.76F);
    const float whitening = 1 - 1 / (0.15F * (4 - peak) + 1);
    CHECK(difference(tonemap(kernel::TONEMAP_NEUTRAL, bright + 0.04F),
                     peak * (bright / 4.0F * (1 - whitening) + whitening)) < 1e-6F);
}

TEST_CASE("ACES puts middle grey near a tenth of white, and AgX near half of the encoded range") {
    CHECK(difference(tonemap(kernel::TONEMAP_ACES, Color(0.18F)), Color(0.104F)) < 0.005F);
    CHECK(std::abs(std::pow(tonemap(kernel::TONEMAP_AGX, Color(0.18F)).g, 1 / 2.2) - 0.5) < 0.005);
    CHECK(tonemap(kernel::TONEMAP_CLIP, {-1, 0.5, 2}) == Color(0, 0.5, 1));
}

TEST_CASE("every tone curve rises from black to white and keeps grey grey") {
    for (const int curve : {kernel::TONEMAP_NEUTRAL, kernel::TONEMAP_AGX, kernel::TONEMAP_ACES, kernel::TONEMAP_CLIP}) {
        CAPTURE(curve);
        Color last = tonemap(curve, Color(0));
        CHECK(difference(last, Color(0)) < 1e-6F);
        for (int stops = -10; stops <= 10; ++stops) {
            const Color shown = tonemap(curve, Color(std::ldexp(1.0F, stops)));
            CHECK(shown.g >= last.g);
            CHECK(difference(shown, Color(shown.g)) < 1e-3F);
            last = shown;
        }
        CHECK(difference(tonemap(curve, Color(INFINITY)), Color(1)) < 0.005F);
    }
}

}  // namespace
}  // namespace ibl::test
