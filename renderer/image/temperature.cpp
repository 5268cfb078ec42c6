#include "image/temperature.hpp"

#include <algorithm>

#include <glm/common.hpp>

#include "image/primaries.hpp"

namespace ibl {
namespace {

/// Krystek's fit (1985), which is in CIE 1960 u and v.
glm::dvec2 black_body_xy(double t) {
    const double u =
        (0.860117757 + (1.54118254e-4 + 1.28641212e-7 * t) * t) / (1 + (8.42420235e-4 + 7.08145163e-7 * t) * t);
    const double v =
        (0.317398726 + (4.22806245e-5 + 4.20481691e-8 * t) * t) / (1 + (-2.89741816e-5 + 1.61456053e-7 * t) * t);
    return glm::dvec2(3 * u, 2 * v) / (2 * u - 8 * v + 4);
}

/// CIE 15.
glm::dvec2 daylight_xy(double t) {
    const double x = t <= 7000 ? 0.244063 + (99.11 + (2.9678e6 - 4.607e9 / t) / t) / t
                               : 0.23704 + (247.48 + (1.9018e6 - 2.0064e9 / t) / t) / t;
    return {x, (2.87 - 3 * x) * x - 0.275};
}

}  // namespace

Color color_of_temperature(double kelvin) {
    const glm::dvec2 xy = glm::mix(black_body_xy(kelvin), daylight_xy(kelvin), std::clamp(kelvin / 1000 - 4, 0.0, 1.0));
    const Color color = glm::max(xyz_to_rec709() * glm::dvec3(xy, 1 - xy.x - xy.y), 0.0);
    return color / luminance(color);
}

}  // namespace ibl
