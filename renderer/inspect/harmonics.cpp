#include "inspect/harmonics.hpp"

#include <cmath>
#include <numbers>

#include "compute/matmul.hpp"

namespace ibl {
namespace {

using std::numbers::pi;

/// Of the polar angle, or of the azimuth: x = sin(polar) cos(azimuth), y = cos(polar), z = sin(polar) sin(azimuth).
enum Factor : std::size_t { one, sine, cosine, sine_cosine, sine_squared, factor_count };

/// The antiderivative of a factor times sin(angle), the element of solid angle.
double polar_integral(std::size_t factor, double angle) {
    const double s = std::sin(angle);
    const double c = std::cos(angle);
    return std::array{-c, (angle - s * c) / 2, s * s / 2, s * s * s / 3, c * c * c / 3 - c}[factor];
}

/// The antiderivative of a factor.
double azimuth_integral(std::size_t factor, double angle) {
    const double s = std::sin(angle);
    const double c = std::cos(angle);
    return std::array{angle, -c, s, s * s / 2, (angle - s * c) / 2}[factor];
}

}  // namespace

HarmonicProjection::HarmonicProjection(int width, int height)
    : width_(width), height_(height), column_sums_(factor_count * width_, glm::dvec3(0)) {}

void HarmonicProjection::add_rows(Device& device, std::size_t top, std::span<const float> rgb) {
    const std::size_t rows = rgb.size() / (3 * width_);
    const double step = pi / static_cast<double>(height_);
    std::vector<float> weights;
    for (std::size_t factor = 0; factor < factor_count; ++factor) {
        for (std::size_t row = top; row < top + rows; ++row) {
            const double angle = step * static_cast<double>(row);
            weights.push_back(static_cast<float>(polar_integral(factor, angle + step) - polar_integral(factor, angle)));
        }
    }
    std::vector<float> sums(3 * column_sums_.size());
    multiply(device, weights, rgb, sums, {factor_count, rows, 3 * width_});
    for (std::size_t i = 0; i < column_sums_.size(); ++i) {
        column_sums_[i] += glm::dvec3(sums[3 * i], sums[3 * i + 1], sums[3 * i + 2]);
    }
}

Harmonics HarmonicProjection::result(double first_azimuth) const {
    const double step = 2 * pi / static_cast<double>(width_);
    const auto moment = [&](Factor polar, Factor azimuth) {
        glm::dvec3 sum(0);
        for (std::size_t column = 0; column < width_; ++column) {
            const double angle = step * static_cast<double>(column) + first_azimuth;
            sum += column_sums_[polar * width_ + column] *
                   (azimuth_integral(azimuth, angle + step) - azimuth_integral(azimuth, angle));
        }
        return sum;
    };
    const glm::dvec3 total = moment(one, one);
    const glm::dvec3 zz = moment(sine_squared, sine_squared);
    const glm::dvec3 xx = moment(sine_squared, one) - zz;
    const glm::dvec3 yy = total - xx - zz;
    Harmonics terms{total,
                    moment(cosine, one),
                    moment(sine, sine),
                    moment(sine, cosine),
                    moment(sine_cosine, cosine),
                    moment(sine_cosine, sine),
                    3.0 * zz - total,
                    moment(sine_squared, sine_cosine),
                    xx - yy};
    for (std::size_t term = 0; term < terms.size(); ++term) terms[term] *= harmonic_norm(term);
    return terms;
}

double harmonic_norm(std::size_t term) {
    constexpr std::array squares{1.0, 3.0, 3.0, 3.0, 15.0, 15.0, 5.0 / 4, 15.0, 15.0 / 4};
    return std::sqrt(squares.at(term) / (4 * pi));
}

}  // namespace ibl
