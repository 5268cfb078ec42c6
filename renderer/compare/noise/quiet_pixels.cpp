#include "compare/noise/quiet_pixels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "compare/noise/windows.hpp"
#include "shared/caustics.h"

namespace ibl {
namespace {

constexpr double quiet_alarm = 5.5;         // deviations
constexpr double fewest_quiet_pixels = 30;  // in a window; the sum of fewer is far from Gaussian
constexpr double loudest_ratio = 5;         // of the two variances around a pixel that still counts
constexpr double loudest_window = 1.5;      // and over a window that may be found too bright
constexpr double unseen_share = 0.02;       // of a pixel's value, that a caustic may be without showing as noise
constexpr double most_crowding = 2.5;       // times the light that scattered photons of the same noise would bring
constexpr double photon_doubt = 0.4;        // the relative error of the light that is put down to photons
constexpr double photon_spread = 2.2;     // fitted: a photon's light in a pixel, over a set's broad caustics per pixel
constexpr double photons_in_noise = 0.8;  // that a pixel's other noise is worth at least, with eight sets
constexpr double least_light = 1e-20;
constexpr double speck_ratio = 6;            // beyond this, the variance of paths is a speck's
constexpr double widest_difference = 3;      // deviations
constexpr double clearest_value = 20;        // deviations; a smoother pixel gets no more weight
constexpr double skew_of_few_samples = 0.3;  // deviations

/// Calls `visit` with the index of each of the 3 × 3 pixels around (x, y), and returns their number.
template <class Visit>
int for_each_of_nine(const NoiseModel& model, int x, int y, const Visit& visit) {
    int count = 0;
    for (int row = std::max(y - 1, 0); row <= std::min(y + 1, model.height - 1); ++row) {
        for (int column = std::max(x - 1, 0); column <= std::min(x + 1, model.width - 1); ++column, ++count)
            visit(model.index(column, row));
    }
    return count;
}

double mean_of_nine(const NoiseModel& model, const std::vector<double>& values, int x, int y) {
    double sum = 0;
    const int count = for_each_of_nine(model, x, y, [&](std::size_t pixel) { sum += values[pixel]; });
    return sum / count;
}

/// Without the pixel itself, so that its own luck does not choose it.
double mean_of_neighbours(const NoiseModel& model, const std::vector<double>& values, int x, int y) {
    double sum = 0;
    const int count = for_each_of_nine(
        model, x, y, [&](std::size_t pixel) { sum += pixel == model.index(x, y) ? 0 : values[pixel]; });
    return sum / std::max(count - 1, 1);
}

/// Weighted sums over some pixels. A difference is positive where the image with photons is the brighter.
struct QuietSums {
    double presence = 0;
    double presence_squares = 0;
    double paths = 0;
    double difference = 0;
    double difference_squares = 0;
    double variance = 0;
    double excess = 0;     ///< the difference, less what may go unseen
    double shortfall = 0;  ///< the same the other way round
    double photons = 0;    ///< the light that their noise stands for
    double full_sets = 0;  ///< the light of one photon of every set in every pixel
    double rest_squares = 0;
    double loudness = 0;  ///< the logarithm of how much noisier photons are, unweighted and of loud pixels too

    QuietSums& operator+=(const QuietSums& other) {
        presence += other.presence;
        presence_squares += other.presence_squares;
        paths += other.paths;
        difference += other.difference;
        difference_squares += other.difference_squares;
        variance += other.variance;
        excess += other.excess;
        shortfall += other.shortfall;
        photons += other.photons;
        loudness += other.loudness;
        full_sets += other.full_sets;
        rest_squares += other.rest_squares;
        return *this;
    }

    double deviations(const PixelRegion& region) const {
        const double pixels = presence_squares > 0 ? square(presence) / presence_squares : 0;
        const double noise = std::max(variance, difference_squares - square(difference) / std::max(pixels, 1.0));
        if (pixels < fewest_quiet_pixels || noise <= 0) return 0;
        if (difference < 0) return shortfall / std::sqrt(noise);
        // Inside a dense caustic, the pixels that are quiet by luck are as bright as the others.
        if (loudness > std::log(loudest_window) * region.width * region.height) return 0;
        // The photons of a set lie evenly, so where they crowd their noise tells of more light.
        const double crowding = photons > 0 ? std::min(1 + 2 * difference / full_sets, most_crowding) : 1;
        const double rest = difference - photons;
        const double doubt =
            std::max(noise, rest_squares - square(rest) / pixels) + square(photon_doubt * std::max(photons, 0.0));
        return std::min(excess / std::sqrt(noise), (difference - crowding * photons) / std::sqrt(doubt));
    }
};

class MixedPair {
public:
    /// `whole_pixels` counts those that a crop left out too, since photons are traced for all.
    MixedPair(const NoiseModel& model, const Side& photons, const Side& paths, double whole_pixels)
        : model_(model),
          photons_(photons),
          paths_(paths),
          sets_(std::ceil(photons.samples / int{kernel::SAMPLES_IN_ROUND}) * int{kernel::SAMPLE_GROUPS}),
          photon_light_(photon_spread * std::max(broad_caustics(), least_light) / (whole_pixels * sets_)),
          base_variances_(variances_without_photons()) {}

    QuietSums weigh(int x, int y) const {
        const std::size_t pixel = model_.index(x, y);
        const double rounding = model_.pixels[pixel].rounding;
        const double with = mean_of_neighbours(model_, photons_.variances, x, y) + square(rounding);
        const double without = mean_of_neighbours(model_, base_variances_, x, y) + square(rounding);
        const double quietness = std::clamp(2 - 2 * std::max(with / without, without / with) / loudest_ratio, 0.0, 1.0);
        const double level_with = std::max(mean_of_nine(model_, photons_.values, x, y), rounding);
        const double level_without = std::max(mean_of_nine(model_, paths_.values, x, y), rounding);
        // A brighter surface is noisier in proportion.
        const double gain = std::max(level_with / level_without, 1.0);
        const double loudness = std::log(std::clamp(with / without / square(gain), 1 / loudest_ratio, loudest_ratio));
        if (quietness == 0) return {.loudness = loudness};

        const double deviation = std::sqrt(with + without / base_ratio());
        const double usual = std::min(with, without) * (1 + 1 / base_ratio());
        const double variance = photons_.variances[pixel] + paths_.variances[pixel];
        const double level = std::min(level_with, level_without);
        const double presence =
            quietness * std::clamp(level / deviation, 0.0, clearest_value) / (1 + square(variance / (2 * usual)));
        const double weight = presence / deviation;
        const auto weighted = [&](double light) {
            return weight * std::clamp(light, -widest_difference * deviation, widest_difference * deviation);
        };

        const double difference = photons_.values[pixel] - paths_.values[pixel];
        const double unequal =
            1 - std::min(photons_.samples, paths_.samples) / std::max(photons_.samples, paths_.samples);
        const double unseen =
            std::max(unseen_share * std::abs(photons_.values[pixel] + paths_.values[pixel]) / 2, rounding) +
            skew_of_few_samples * unequal * deviation;
        // A photon on a dark surface is fainter than most, and so is the other noise there.
        const double one_photon = std::min(photon_light_, std::sqrt(without * 8 / sets_) / photons_in_noise);
        const double photons = weight * (photons_.variances[pixel] - base_variances_[pixel]) / one_photon;
        return {.presence = presence,
                .presence_squares = square(presence),
                .paths = weight * paths_.values[pixel],
                .difference = weighted(difference),
                .difference_squares = square(weighted(difference)),
                .variance = square(weight) * variance,
                .excess = weighted(difference - unseen),
                .shortfall = weighted(-difference - unseen),
                .photons = photons,
                .full_sets = weight * photon_light_ * sets_,
                .rest_squares = square(weighted(difference) - photons),
                .loudness = loudness};
    }

private:
    /// The light that paths lack, by medians, which leave out glints and specks.
    double broad_caustics() const {
        double sum = 0;
        for (int y = 0; y < model_.height; ++y) {
            for (int x = 0; x < model_.width; ++x) {
                std::array<double, 9> gaps{};
                std::size_t count = 0;
                for_each_of_nine(model_, x, y, [&](std::size_t pixel) {
                    gaps.at(count++) = photons_.values[pixel] - paths_.values[pixel];
                });
                const std::span near(gaps.data(), count);
                std::ranges::nth_element(near, near.begin() + std::ssize(near) / 2);
                sum += near[count / 2];
            }
        }
        return sum;
    }

    /// From the variance of paths to what it would be with the other's samples. It errs on the low side, since a
    /// figure that is too high would hide photons.
    double base_ratio() const {
        const double ratio = paths_.samples / photons_.samples;
        return ratio >= 1 ? std::sqrt(ratio) : ratio * std::sqrt(ratio);
    }

    std::vector<double> variances_without_photons() const {
        std::vector<double> variances(model_.pixels.size());
        for (int y = 0; y < model_.height; ++y) {
            for (int x = 0; x < model_.width; ++x) {
                const std::size_t pixel = model_.index(x, y);
                variances[pixel] = std::min(base_ratio() * paths_.variances[pixel],
                                            speck_ratio * mean_of_nine(model_, photons_.variances, x, y) +
                                                square(model_.pixels[pixel].rounding));
            }
        }
        return variances;
    }

    const NoiseModel& model_;
    const Side& photons_;
    const Side& paths_;
    double sets_;          ///< of photons
    double photon_light_;  ///< what one adds to a pixel, and so the variance for each unit of their light
    std::vector<double> base_variances_;
};

}  // namespace

std::optional<QuietChange> test_quiet_pixels(const NoiseModel& model, const Image& image, const Image& golden) {
    if (model.photons_in == PhotonsIn::both_or_neither) return std::nullopt;
    const bool in_image = model.photons_in == PhotonsIn::image;
    const Side photons = read_side(in_image ? image : golden, Channel::luminance);
    const Side paths = read_side(in_image ? golden : image, Channel::luminance);
    for (const Side* side : {&photons, &paths}) {
        // A noise target evens out the very noise that tells of photons.
        if (!side->has_variance || side->is_adaptive || side->samples < int{kernel::SAMPLE_GROUPS}) return std::nullopt;
    }
    const MixedPair pair(model, photons, paths, 1.0 * image.place().whole_width * image.place().whole_height);
    Blocks<QuietSums> pixels{model.width, model.height, 1, std::vector<QuietSums>(model.pixels.size())};
    for (int y = 0; y < model.height; ++y) {
        for (int x = 0; x < model.width; ++x) pixels.sums[model.index(x, y)] = pair.weigh(x, y);
    }
    QuietChange found;
    for_each_wide_size(std::move(pixels), [&](const Blocks<QuietSums>& blocks, int span) {
        blocks.for_each_window(span, [&](const PixelRegion& region, const QuietSums& sums) {
            const double strength = sums.deviations(region) / quiet_alarm;
            if (strength <= found.strength) return;
            found = {strength, region,
                     in_image ? sums.difference / sums.paths : -sums.difference / (sums.paths + sums.difference)};
        });
    });
    return found;
}

}  // namespace ibl
