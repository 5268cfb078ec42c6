#include "compare/noise/noise_comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "compare/image_pair.hpp"
#include "compare/noise/bright_pixels.hpp"
#include "compare/noise/noise_model.hpp"
#include "compare/noise/quiet_pixels.hpp"
#include "compare/noise/windows.hpp"

namespace ibl {
namespace {

constexpr std::array channels{Channel::luminance, Channel::red, Channel::green, Channel::blue, Channel::alpha};
// For a pair of images, if all wide windows were independent. They overlap and channels agree, so it is far less.
constexpr double false_alarm_rate = 1e-3;
constexpr double window_sizes = 19;    // that share this rate; enough for 4,096 pixels across
constexpr double caustic_area = 0.08;  // the share of an image that caustics may fill without showing as noise

/// Weighted sums over some pixels.
struct Evidence {
    double difference = 0;
    double beyond_rounding = 0;
    double variance = 0;
    double unfound = 0;
    double golden = 0;
    double evident = 0;  ///< the part of `unfound` that shows as noise

    Evidence& operator+=(const Evidence& other) {
        difference += other.difference;
        beyond_rounding += other.beyond_rounding;
        variance += other.variance;
        unfound += other.unfound;
        golden += other.golden;
        evident += other.evident;
        return *this;
    }

    /// A change must show in both sums: the first takes rounding for one, and skewed noise biases the second.
    double deviations(double share_of_image) const {
        const double excused = std::lerp(evident, unfound, std::min(1.0, caustic_area / share_of_image));
        const auto unexplained = [&](double sum) {
            return std::abs(sum - std::clamp(sum, std::min(excused, 0.0), std::max(excused, 0.0)));
        };
        return variance > 0 ? std::min(unexplained(difference), unexplained(beyond_rounding)) / std::sqrt(variance) : 0;
    }
};

Evidence weigh(const PixelPair& pixel, double weight, double variance) {
    const double difference = pixel.image - pixel.golden;
    const double beyond_rounding = difference - std::clamp(difference, -pixel.rounding, pixel.rounding);
    return {weight * difference,    weight * beyond_rounding,        weight * weight * variance * pixel.correlation,
            weight * pixel.unfound, weight * std::abs(pixel.golden), weight * pixel.unfound * pixel.evident};
}

Evidence narrow_evidence(const PixelPair& pixel) {
    const double floor = pixel.rounding / narrow_alarm;
    return weigh(pixel, 1, pixel.worst_variance + floor * floor);
}

/// With symmetric differences, a sum over the root of its own squares has tails much like a Gaussian's or
/// lighter (Efron, 1969), whatever the fireflies. Otherwise rare bright paths must keep their weight, or the
/// mean would shift.
Evidence wide_evidence(const PixelPair& pixel, bool symmetric) {
    const double squared = (pixel.image - pixel.golden) * (pixel.image - pixel.golden);
    const double scale = pixel.nearby_variance + pixel.rounding * pixel.rounding;
    if (symmetric) return weigh(pixel, pixel.capped_weight(), squared);
    return weigh(pixel, 1 / std::sqrt(scale), std::max(pixel.variance, squared));
}

/// The deviations that one of so many windows of a size exceeds by chance at its share of the false alarm rate.
double wide_alarm(double windows) {
    const double rate = false_alarm_rate / (windows * window_sizes * static_cast<double>(channels.size()));
    double deviations = 4;
    while (std::erfc(deviations / std::numbers::sqrt2) > rate) deviations += 0.01;
    return deviations;
}

template <typename Weigh>
Blocks<Evidence> gather(const NoiseModel& model, Weigh evidence) {
    Blocks<Evidence> blocks{model.width, model.height, 1, std::vector<Evidence>(model.pixels.size())};
    std::ranges::transform(model.pixels, blocks.sums.begin(), evidence);
    return blocks;
}

std::optional<double> relative_change(const NoiseModel& model, const PixelRegion& region) {
    double difference = 0;
    double golden = 0;
    for (int y = region.y; y < region.y + region.height; ++y) {
        for (int x = region.x; x < region.x + region.width; ++x) {
            const PixelPair& pixel = model.pixels[model.index(x, y)];
            difference += pixel.image - pixel.golden;
            golden += std::abs(pixel.golden);
        }
    }
    return golden > 0 ? std::optional(difference / golden) : std::nullopt;
}

void record(const NoiseModel& model, const PixelRegion& region, const Evidence& evidence, double strength,
            NoiseVerdict& verdict) {
    if (strength <= verdict.strength) return;
    verdict.strength = strength;
    if (strength <= 1) return;
    verdict.agree = false;
    verdict.region = region;
    verdict.change = relative_change(model, region);
    // A glint's noise can outweigh a slight change in the plain sum, but not in the weighted one that found it.
    if (verdict.change && *verdict.change * evidence.difference < 0)
        verdict.change = evidence.difference / evidence.golden;
}

void test_windows(const NoiseModel& model, const Blocks<Evidence>& blocks, int span, double alarm,
                  NoiseVerdict& verdict) {
    blocks.for_each_window(span, [&](const PixelRegion& region, const Evidence& evidence) {
        const double share = 1.0 * region.width * region.height / static_cast<double>(model.pixels.size());
        record(model, region, evidence, evidence.deviations(share) / alarm, verdict);
    });
}

/// Single pixels, and windows of 2, 4 and 8.
void test_narrow_windows(const NoiseModel& model, NoiseVerdict& verdict) {
    const auto alone = [](PixelPair pixel) {
        pixel.correlation = 1;
        return narrow_evidence(pixel);
    };
    test_windows(model, gather(model, alone), 1, narrow_alarm, verdict);
    const Blocks<Evidence> pixels = gather(model, narrow_evidence);
    test_windows(model, pixels, 2, narrow_alarm, verdict);
    const Blocks<Evidence> pairs = pixels.doubled();
    test_windows(model, pairs, 2, narrow_alarm, verdict);
    test_windows(model, pairs, 4, narrow_alarm, verdict);
}

void test_wide_windows(const NoiseModel& model, NoiseVerdict& verdict) {
    for_each_wide_size(gather(model, [&](const PixelPair& pixel) { return wide_evidence(pixel, model.symmetric); }),
                       [&](const Blocks<Evidence>& blocks, int span) {
                           test_windows(model, blocks, span, wide_alarm(blocks.windows(span)), verdict);
                       });
}

void record_quiet_change(const std::optional<QuietChange>& found, NoiseVerdict& verdict) {
    if (!found || found->strength <= verdict.strength) return;
    verdict.strength = found->strength;
    if (found->strength <= 1) return;
    verdict.agree = false;
    verdict.region = found->region;
    verdict.change = found->change;
}

bool whole_image_fails(const NoiseModel& model, double factor) {
    Evidence sum;
    for (PixelPair pixel : model.pixels) {
        pixel.image *= factor;
        sum += wide_evidence(pixel, model.symmetric);
    }
    return sum.deviations(1) > wide_alarm(1);
}

/// Found by trying gains, up and down. Nothing if even a doubling would pass, as in a black image.
std::optional<double> smallest_gain(const NoiseModel& model) {
    const auto fails = [&](double gain) {
        return whole_image_fails(model, 1 + gain) && whole_image_fails(model, 1 / (1 + gain));
    };
    double passing = 1e-4;
    double failing = 1;
    if (!fails(failing)) return std::nullopt;
    while (failing > 1.05 * passing) {
        const double middle = std::sqrt(passing * failing);
        (fails(middle) ? failing : passing) = middle;
    }
    return failing;
}

void record_witnesses(const NoiseModel& model, const BrightPixels& bright, NoiseVerdict& verdict) {
    if (bright.strength <= 1 || !verdict.agree) return;
    PixelTally witnesses;
    for (const std::size_t pixel : bright.witnesses)
        witnesses.add(static_cast<int>(pixel % model.width), static_cast<int>(pixel / model.width));
    verdict.agree = false;
    verdict.strength = bright.strength;
    verdict.region = witnesses.box;
    verdict.change = relative_change(model, witnesses.box);
}

void test_the_light(const NoiseModel& model, NoiseVerdict& verdict) {
    const BrightPixels bright = weigh_bright_pixels(model);
    record_witnesses(model, bright, verdict);
    if (!verdict.agree) return;
    verdict.excused = bright.excused;
    verdict.smallest_gain = smallest_gain(model);
    if (verdict.smallest_gain)
        verdict.smallest_change = std::max({*verdict.smallest_gain, bright.unguarded, bright.excused});
}

}  // namespace

NoiseVerdict compare_with_noise(const Image& image, const Image& golden) {
    NoiseVerdict verdict;
    for (const Channel channel : channels) {
        if (channel == Channel::alpha && image.alpha.empty() && golden.alpha.empty()) continue;
        const NoiseModel model = model_noise(image, golden, channel);
        test_narrow_windows(model, verdict);
        test_wide_windows(model, verdict);
        if (channel != Channel::luminance) continue;
        record_quiet_change(test_quiet_pixels(model, image, golden), verdict);
        test_the_light(model, verdict);
    }
    if (!verdict.agree) verdict.smallest_change = verdict.smallest_gain = verdict.excused = std::nullopt;
    return verdict;
}

}  // namespace ibl
