#include "render/adaptive.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "core/parallel.hpp"

namespace ibl {
namespace {

/// Pixels this far away are neighbours.
constexpr std::ptrdiff_t neighbourhood = 2;

/// Below this share of the picture's mean, an error is taken relative to that instead, since nobody sees it.
constexpr double darkest_share = 0.02;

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

std::vector<unsigned> still_noisy(const std::vector<unsigned>& pixels, const Image& image, const kernel::Band& band,
                                  double noise) {
    const std::vector<float> errors = squared_relative_errors(image, band);
    const std::ptrdiff_t width = image.width;
    std::vector<unsigned> noisy;
    for (const unsigned pixel : pixels) {
        const std::ptrdiff_t place = pixel - band.first_pixel;
        const std::ptrdiff_t left = std::min(neighbourhood, pixel % width);
        const std::ptrdiff_t right = std::min(neighbourhood, width - 1 - pixel % width);
        float sum = 0;
        std::ptrdiff_t count = 0;
        for (std::ptrdiff_t middle = place - neighbourhood * width; middle <= place + neighbourhood * width;
             middle += width) {
            for (std::ptrdiff_t i = std::max<std::ptrdiff_t>(middle - left, 0);
                 i <= std::min(middle + right, std::ssize(errors) - 1); ++i, ++count)
                sum += errors[i];
        }
        if (sum > noise * noise * static_cast<double>(count)) noisy.push_back(pixel);
    }
    return noisy;
}

}  // namespace ibl
