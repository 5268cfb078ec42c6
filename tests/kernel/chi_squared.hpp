#pragma once

#include <cmath>
#include <vector>

namespace ibl::test {

/// A right sampler's `misfit` is above this three times in 100,000.
constexpr double largest_misfit = 4;

/// Pearson's chi-squared of counts in bins, in standard deviations above what chance gives (Wilson and Hilferty).
inline double misfit(const std::vector<double>& observed, const std::vector<double>& expected) {
    constexpr double fewest = 10;  // bins that expect less are pooled
    double pooled_observed = 0;
    double pooled_expected = 0;
    double sum = 0;
    double bins = 1;
    for (std::size_t i = 0; i < observed.size(); ++i) {
        if (expected[i] < fewest) {
            pooled_observed += observed[i];
            pooled_expected += expected[i];
        } else {
            sum += std::pow(observed[i] - expected[i], 2) / expected[i];
            ++bins;
        }
    }
    sum += std::pow(pooled_observed - pooled_expected, 2) / std::fmax(pooled_expected, 1);
    const double variance = 2 / (9 * bins);
    return (std::cbrt(sum / bins) - 1 + variance) / std::sqrt(variance);
}

}  // namespace ibl::test
