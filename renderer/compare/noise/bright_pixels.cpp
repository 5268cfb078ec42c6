#include "compare/noise/bright_pixels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>

namespace ibl {
namespace {

constexpr double alarming_odds = 1e-5;
constexpr std::size_t most_witnesses = 256;
constexpr std::size_t too_few_to_tell = 17;  // so many coins fall alike at about the alarming odds
constexpr double great_share = 0.01;         // of the light
constexpr int peak_reach = 2;                // pixels; a photon or a glint may light all of these at once

/// Calls `visit` with the index of each pixel within `reach` of one.
template <class Visit>
void for_each_near(const NoiseModel& model, std::size_t pixel, int reach, const Visit& visit) {
    const auto x = static_cast<int>(pixel % model.width);
    const auto y = static_cast<int>(pixel / model.width);
    for (int row = std::max(y - reach, 0); row <= std::min(y + reach, model.height - 1); ++row) {
        for (int column = std::max(x - reach, 0); column <= std::min(x + reach, model.width - 1); ++column)
            visit(model.index(column, row));
    }
}

double brighter_of(const PixelPair& pixel) { return std::max(pixel.image, pixel.golden); }
double gap_in(const PixelPair& pixel) { return std::abs(pixel.image - pixel.golden); }
bool has_changed(const PixelPair& pixel) { return gap_in(pixel) > pixel.rounding; }

/// The median of some figure of the pixels around one.
template <class Figure>
double typical_near(const NoiseModel& model, std::size_t pixel, const Figure& figure) {
    std::array<double, std::size_t{2 * peak_reach + 1} * (2 * peak_reach + 1)> room{};
    std::size_t count = 0;
    for_each_near(model, pixel, peak_reach, [&](std::size_t other) { room[count++] = figure(model.pixels[other]); });
    const std::span values(room.data(), count);
    std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
    return values[count / 2];
}

/// How far each pixel stands above its surroundings in either image, or 0 unless it is twice as bright as they are.
std::vector<double> heights_of(const NoiseModel& model) {
    std::vector<double> heights(model.pixels.size());
    for (std::size_t pixel = 0; pixel < heights.size(); ++pixel) {
        const double top = brighter_of(model.pixels[pixel]);
        int dimmer = 0;
        for_each_near(model, pixel, peak_reach,
                      [&](std::size_t other) { dimmer += 2 * brighter_of(model.pixels[other]) < top ? 1 : 0; });
        if (dimmer < 4) continue;
        const double level = std::max(typical_near(model, pixel, brighter_of), 0.0);
        if (top > 2 * level) heights[pixel] = top - level;
    }
    return heights;
}

/// The highest pixels, of those that are the highest within `reach`.
std::vector<std::size_t> highest_peaks(const NoiseModel& model, const std::vector<double>& heights, int reach) {
    std::vector<std::size_t> peaks;
    for (std::size_t pixel = 0; pixel < heights.size(); ++pixel) {
        if (heights[pixel] <= 0) continue;
        bool is_peak = true;
        for_each_near(model, pixel, reach, [&](std::size_t other) {
            is_peak = is_peak && std::pair(heights[other], other) <= std::pair(heights[pixel], pixel);
        });
        if (is_peak) peaks.push_back(pixel);
    }
    std::ranges::stable_sort(peaks, std::greater(), [&](std::size_t pixel) { return heights[pixel]; });
    peaks.resize(std::min(peaks.size(), most_witnesses));
    return peaks;
}

/// Of `hits` or more in `tries`.
double binomial_tail(std::size_t hits, std::size_t tries, double odds) {
    double term = std::pow(odds, tries);
    double sum = term;
    for (std::size_t k = tries; k > hits; --k) {
        term *= static_cast<double>(k) / static_cast<double>(tries - k + 1) * (1 - odds) / odds;
        sum += term;
    }
    return sum;
}

/// A sign test. Unless something has changed, a peak is in the image with `odds` at most, and so it is in the golden.
void test_signs(const NoiseModel& model, std::span<const std::size_t> peaks, double odds, BrightPixels& found) {
    // Beyond this the first term of the tail would underflow.
    const std::size_t most = std::min(peaks.size(), static_cast<std::size_t>(-300 / std::log10(odds)));
    std::array<std::vector<std::size_t>, 2> sides;
    for (std::size_t tries = 1; tries <= most; ++tries) {
        const PixelPair& pixel = model.pixels[peaks[tries - 1]];
        if (!has_changed(pixel)) continue;
        std::vector<std::size_t>& side = sides[pixel.image < pixel.golden ? 0 : 1];
        side.push_back(peaks[tries - 1]);
        // The longer a list, the more heads of it have been tried.
        const double trials = std::max(1.0, static_cast<double>(tries) / too_few_to_tell);
        const double strength = std::log(trials * binomial_tail(side.size(), tries, odds)) / std::log(alarming_odds);
        if (strength > found.strength) std::tie(found.strength, found.witnesses) = std::pair(strength, side);
    }
}

/// Renders of one seed share their noise, fireflies included. This is the share of the noisy pixels that do not.
double share_reseeded(const NoiseModel& model) {
    double noisy = 1;
    double reseeded = 1;
    for (const PixelPair& pixel : model.pixels) {
        if (pixel.variance <= 1e-5 * pixel.golden * pixel.golden) continue;
        ++noisy;
        reseeded += gap_in(pixel) > 0.01 * std::sqrt(pixel.variance) ? 1 : 0;
    }
    return reseeded / noisy;
}

void keep_stronger(BrightPixels& found, double strength, std::size_t witness) {
    if (strength <= found.strength) return;
    found.strength = strength;
    found.witnesses = {witness};
}

/// A peak that holds a great share of the light, and that all groups of samples saw, is no firefly: the other image
/// must have it too. Photons and the search for glints leave no such light unfound, so against them three groups do.
void test_great_peaks(const NoiseModel& model, std::span<const std::size_t> peaks, const std::vector<double>& heights,
                      double light, BrightPixels& found) {
    constexpr double of_three_groups = 2.5;  // deviations; two groups give at most 1.8
    constexpr double of_all_groups = 4.5;
    for (const std::size_t peak : peaks) {
        double gained = 0;
        double variance = 0;
        double height = 0;
        for_each_near(model, peak, 1, [&](std::size_t other) {
            if (heights[other] == 0) return;
            gained += model.pixels[other].image - model.pixels[other].golden;
            variance += model.pixels[other].variance;
            height += heights[other];
        });
        const double gap = std::abs(gained);
        if (gap < great_share * light || gap < 0.7 * height || variance <= 0) continue;
        const bool photons_lack_it = model.photons_in == (gained < 0 ? PhotonsIn::image : PhotonsIn::golden);
        if (!photons_lack_it && !model.symmetric) continue;
        keep_stronger(found, gap / std::sqrt(variance) / (photons_lack_it ? of_three_groups : of_all_groups), peak);
    }
}

/// Where the noise is the same in both images, it excuses nothing. Another device's rounding may still turn a path
/// astray, but hardly one of the very brightest.
void test_shared_noise(const NoiseModel& model, std::span<const std::size_t> peaks, double light, BrightPixels& found) {
    const double reseeded = share_reseeded(model);
    if (reseeded < 0.05) test_signs(model, peaks, std::max(2 * reseeded, 0.002), found);
    if (reseeded > 0.002) return;
    for (const std::size_t peak : peaks.first(std::min<std::size_t>(peaks.size(), 3)))
        keep_stronger(found, gap_in(model.pixels[peak]) / (great_share * light), peak);
}

}  // namespace

BrightPixels weigh_bright_pixels(const NoiseModel& model) {
    double light = 0;
    for (const PixelPair& pixel : model.pixels) light += std::abs(pixel.golden);
    if (light == 0) return {};
    const std::vector<double> heights = heights_of(model);

    BrightPixels found;
    std::vector<double> gaps(heights.size());
    std::vector<double> unguarded;
    for (std::size_t i = 0; i < heights.size(); ++i) {
        if (heights[i] == 0) continue;
        const PixelPair& pixel = model.pixels[i];
        unguarded.push_back(std::min(heights[i], narrow_alarm * std::sqrt(pixel.worst_variance) + pixel.rounding));
        const double usual = typical_near(model, i, [](const PixelPair& other) { return other.variance; });
        if (gap_in(pixel) <= 4 * std::sqrt(usual) + pixel.rounding) continue;
        gaps[i] = gap_in(pixel);
        found.excused += gaps[i] / light;
    }
    // Without the sign test, any number of them could go.
    std::ranges::sort(unguarded, std::greater());
    if (model.symmetric) unguarded.resize(std::min(unguarded.size(), 2 * too_few_to_tell));
    found.unguarded = std::reduce(unguarded.begin(), unguarded.end()) / light;

    const std::vector<std::size_t> peaks = highest_peaks(model, heights, peak_reach);
    test_great_peaks(model, peaks, heights, light, found);
    if (!model.symmetric) return found;
    test_signs(model, highest_peaks(model, gaps, model.independent ? 0 : peak_reach), 0.5, found);
    test_shared_noise(model, peaks, light, found);
    return found;
}

}  // namespace ibl
