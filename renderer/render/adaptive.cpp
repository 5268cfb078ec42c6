#include "render/adaptive.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/parallel.hpp"

namespace ibl {
namespace {

/// Pixels this far away are neighbours.
constexpr std::ptrdiff_t neighbourhood = 4;

/// Below this share of the picture's mean, an error is taken relative to that instead, since nobody sees it.
constexpr double darkest_share = 0.04;

std::vector<float> squared_relative_errors(const Image& image, const kernel::Band& band) {
    const BulkVector<float>& variance = image.find_layer("variance")->values;
    const Layer* alpha_variance = image.find_layer("alpha_variance");
    double mean = 0;
    for (std::size_t i = 0; i < band.pixels; ++i)
        mean += luminance(image.color(band.first_pixel + i)) / static_cast<double>(band.pixels);
    const double floor = darkest_share * darkest_share * mean * mean + std::numeric_limits<double>::min();

    std::vector<float> errors(band.pixels);
    parallel_for(band.pixels, 1 << 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const std::size_t pixel = band.first_pixel + i;
            double error = 0;
            for (std::size_t value = 3 * pixel; value < 3 * pixel + 3; ++value)
                error += variance[value] / (double{image.rgb[value]} * image.rgb[value] + floor) / 3;
            // A shadow on a catcher is all in the alpha, whose scale is 1.
            errors[i] = static_cast<float>(
                alpha_variance != nullptr ? std::max<double>(error, alpha_variance->values[pixel]) : error);
        }
    });
    return errors;
}

}  // namespace

unsigned next_verdict_after(unsigned done) {
    constexpr unsigned first = 16;
    if (done < first) return first;
    const unsigned step = std::bit_floor(done) / 2;
    return (done / step + 1) * step;
}

double allowed_error(double noise, unsigned done, unsigned most) {
    constexpr unsigned trusted_samples = 1024;
    return noise * std::sqrt(std::min(static_cast<double>(done) / std::min(most, trusted_samples), 1.0));
}

std::vector<unsigned> still_noisy(const std::vector<unsigned>& pixels, const Image& image, const kernel::Band& band,
                                  double noise) {
    const std::vector<float> errors = squared_relative_errors(image, band);
    // Sums along the rows first, so that a neighbourhood costs its height and not its area.
    std::vector<double> before(errors.size() + 1);
    std::inclusive_scan(errors.begin(), errors.end(), before.begin() + 1, std::plus<>(), 0.0);
    const std::ptrdiff_t width = image.width;
    const auto in_band = [&](std::ptrdiff_t place) { return std::clamp<std::ptrdiff_t>(place, 0, band.pixels); };
    std::vector<unsigned> noisy;
    for (const unsigned pixel : pixels) {
        const std::ptrdiff_t place = pixel - band.first_pixel;
        const std::ptrdiff_t left = std::min(neighbourhood, pixel % width);
        const std::ptrdiff_t right = std::min(neighbourhood, width - 1 - pixel % width);
        double excess = 0;
        for (std::ptrdiff_t row = -neighbourhood; row <= neighbourhood; ++row) {
            const std::ptrdiff_t first = in_band(place + row * width - left);
            const std::ptrdiff_t end = in_band(place + row * width + right + 1);
            excess += before[end] - before[first] - noise * noise * static_cast<double>(end - first);
        }
        if (excess > 0) noisy.push_back(pixel);
    }
    return noisy;
}

std::vector<unsigned> unfinished_pixels(const FilmBand& film, Image& image, unsigned done, double noise) {
    const std::vector<unsigned> counts = film.read_sample_counts();
    std::vector<unsigned> pixels;
    for (unsigned i = 0; i < counts.size(); ++i) {
        if (counts[i] == done) pixels.push_back(film.band().first_pixel + i);
    }
    if (done == 0 || done != next_verdict_after(done - 1)) return pixels;
    film.develop(image);
    return still_noisy(pixels, image, film.band(), noise);
}

}  // namespace ibl
