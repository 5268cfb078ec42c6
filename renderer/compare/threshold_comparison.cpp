#include "compare/threshold_comparison.hpp"

#include <limits>

namespace ibl {
namespace {

/// Undoes the reader's decoding. Every 8-bit level is a 16-bit level too, so rounding to those restores either.
glm::vec4 as_stored(glm::vec4 pixel) {
    constexpr float white = 65535;
    if (pixel.a <= 0) return pixel;
    for (int c = 0; c < 3; ++c) pixel[c] = std::round(linear_to_srgb(pixel[c] / pixel.a) * white) / white * pixel.a;
    return pixel;
}

/// Thresholds are rounded to float as idiff's are, so that values right on one get the same verdict.
double rounded(double threshold) { return static_cast<float>(threshold); }

}  // namespace

double allowed_error(double found, double wanted, const CompareOptions& options) {
    return std::max(rounded(options.fail), rounded(options.fail_relative) * (std::abs(found) + std::abs(wanted)) / 2);
}

ThresholdVerdict compare_with_thresholds(const ImagePair& pair, const CompareOptions& options) {
    constexpr double tiny = std::numeric_limits<float>::min();
    constexpr double most_significant = 1e30;
    const bool are_stored = pair.image.from_integers && pair.golden.from_integers;
    ThresholdVerdict verdict;
    verdict.significance.resize(pair.image.pixel_count());
    verdict.errors.resize(pair.image.pixel_count());
    double squares = 0;
    double values = 0;
    pair.for_each_finite([&](int x, int y, const glm::vec4& image_pixel, const glm::vec4& golden_pixel) {
        const glm::dvec4 found = are_stored ? as_stored(image_pixel) : image_pixel;
        const glm::dvec4 wanted = are_stored ? as_stored(golden_pixel) : golden_pixel;
        bool fails = false;
        double significance = 0;
        for (int c = 0; c < 4; ++c) {
            const double error = std::abs(found[c] - wanted[c]);
            const double allowed = allowed_error(found[c], wanted[c], options);
            fails = fails || error > allowed;
            if (const double excess = error / std::max(allowed, tiny); excess > significance) {
                significance = excess;
                verdict.errors[pixel_at(pair.image, x, y)] =
                    static_cast<float>(std::clamp(found[c] - wanted[c], -most_significant, most_significant));
            }
            squares += error * error;
            if (error > verdict.max_error) {
                verdict.max_error = error;
                verdict.worst = {x, y, 1, 1};
            }
        }
        values += 4;
        if (fails) verdict.failures.add(x, y);
        verdict.significance[pixel_at(pair.image, x, y)] = static_cast<float>(std::min(significance, most_significant));
    });
    verdict.rmse = std::sqrt(squares / std::max(values, 1.0));

    const auto failures = static_cast<double>(verdict.failures.count);
    const bool too_many = failures > rounded(options.fail_percent) / 100 * static_cast<double>(pair.counted_pixels());
    verdict.hard_failure =
        !too_many && failures > 0 && options.hard_fail && verdict.max_error > rounded(*options.hard_fail);
    verdict.agree = !too_many && !verdict.hard_failure;
    return verdict;
}

}  // namespace ibl
