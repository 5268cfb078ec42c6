#include "post/exposure.hpp"

#include <cmath>

#include <doctest/doctest.h>

#include "support/probe.hpp"
#include "support/render.hpp"

namespace ibl::test {
namespace {

double stops_for(const Image& image) { return measure_exposure(device(), image).auto_stops; }

/// Even in stops over two each side of `middle`, where `uv.y` is below `share`; `rest` elsewhere.
Image ramp(double middle, double share = 1, float rest = 0, int side = 100) {
    return paint(side, side, [=](glm::dvec2 uv) {
        return uv.y < share ? Color(static_cast<float>(middle * std::exp2(4 * uv.x - 2))) : Color(rest);
    });
}

TEST_CASE("auto exposure brings the middle of a picture to 0.18, at any scale and size") {
    for (const double middle : {1e-20, 0.18, 7.0, 7e3, 1e20}) {
        CAPTURE(middle);
        const double expected = std::log2(0.18 / middle);
        CHECK(std::abs(stops_for(ramp(middle)) - expected) < 1e-3);
        CHECK(std::abs(stops_for(ramp(middle, 1, 0, 1)) - expected) < 1e-3);
    }
    CHECK(std::abs(stops_for(ramp(0.18, 1, 0, 1024))) < 1e-2);
}

TEST_CASE("auto exposure is not swayed by a sun, by black or by bad pixels") {
    CHECK(std::abs(stops_for(ramp(0.18, 0.99, 1e6))) < 0.03);
    for (const float rest : {0.0F, 1e-30F, 1e-6F, -1.0F, NAN, INFINITY}) {
        CAPTURE(rest);
        CHECK(std::abs(stops_for(ramp(0.18, 0.3, rest))) < 0.01);
    }
}

TEST_CASE("auto exposure meters the straight colour, by alpha") {
    const Image image{.width = 3, .height = 1, .rgb = {0.09F, 0.09F, 0.09F, 5, 5, 5, 0, 0, 0}, .alpha = {0.25F, 0, 1}};
    const Exposure exposure = measure_exposure(device(), image);
    CHECK(exposure.auto_stops == doctest::Approx(-1));
    CHECK(exposure.min == 0);
    CHECK(exposure.max == doctest::Approx(5));
}

TEST_CASE("a picture with no light gets no exposure") {
    for (const float value : {0.0F, NAN}) {
        const Exposure exposure = measure_exposure(device(), ramp(1, 0, value));
        CHECK(exposure.auto_stops == 0);
        CHECK(exposure.max == 0);
    }
}

}  // namespace
}  // namespace ibl::test
