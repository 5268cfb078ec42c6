#include "analysis/noise_comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "analysis/bright_pixels.hpp"
#include "analysis/image_pair.hpp"
#include "analysis/noise_model.hpp"

namespace ibl {
namespace {

constexpr std::array channels{Channel::luminance, Channel::red, Channel::green, Channel::blue, Channel::alpha};
// For a pair of images, if all wide windows were independent. They overlap and channels agree, so it is far less.
constexpr double false_alarm_rate = 1e-3;
constexpr double window_sizes = 19;    // that share this rate; enough for 4,096 pixels across
constexpr double caustic_area = 0.08;  // the share of an image that unfound caustics may fill

std::size_t index(int x, int y, int width) {
    return static_cast<std::size_t>(y) * static_cast<std::size_t>(width) + static_cast<std::size_t>(x);
}

/// Weighted sums over some pixels.
struct Evidence {
    double difference = 0;
    double beyond_rounding = 0;
    double variance = 0;
    double unfound = 0;
    double golden = 0;

    Evidence& operator+=(const Evidence& other) {
        difference += other.difference;
        beyond_rounding += other.beyond_rounding;
        variance += other.variance;
        unfound += other.unfound;
        golden += other.golden;
        return *this;
    }

    /// A change must show in both sums: the first takes rounding for one, and skewed noise biases the second.
    double deviations(double share_of_image) const {
        const double excused = unfound * std::min(1.0, caustic_area / share_of_image);
        const auto unexplained = [&](double sum) {
            return std::abs(sum - std::clamp(sum, std::min(excused, 0.0), std::max(excused, 0.0)));
        };
        return variance > 0 ? std::min(unexplained(difference), unexplained(beyond_rounding)) / std::sqrt(variance) : 0;
    }
};

Evidence weigh(const PixelPair& pixel, double weight, double variance) {
    const double difference = pixel.image - pixel.golden;
    const double beyond_rounding = difference - std::clamp(difference, -pixel.rounding, pixel.rounding);
    return {weight * difference, weight * beyond_rounding, weight * weight * variance * pixel.correlation,
            weight * pixel.unfound, weight * std::abs(pixel.golden)};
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

/// Evidence summed over square blocks of pixels.
struct Blocks {
    int size = 1;
    int columns = 0;
    int rows = 0;
    std::vector<Evidence> sums;

    Evidence window(int column, int row, int span) const {
        Evidence sum;
        for (int y = row; y < std::min(row + span, rows); ++y) {
            for (int x = column; x < std::min(column + span, columns); ++x) sum += sums[index(x, y, columns)];
        }
        return sum;
    }

    Blocks doubled() const {
        Blocks larger{2 * size, (columns + 1) / 2, (rows + 1) / 2, {}};
        for (int row = 0; row < rows; row += 2) {
            for (int column = 0; column < columns; column += 2) larger.sums.push_back(window(column, row, 2));
        }
        return larger;
    }

    /// Windows of `span` blocks start at every block, and so overlap.
    int windows_across(int span) const { return std::max(columns - span + 1, 1); }
    int windows_down(int span) const { return std::max(rows - span + 1, 1); }
};

template <typename Weigh>
Blocks gather(const NoiseModel& model, Weigh evidence) {
    Blocks blocks{1, model.width, model.height, std::vector<Evidence>(model.pixels.size())};
    std::ranges::transform(model.pixels, blocks.sums.begin(), evidence);
    return blocks;
}

std::optional<double> relative_change(const NoiseModel& model, const PixelRegion& region) {
    double difference = 0;
    double golden = 0;
    for (int y = region.y; y < region.y + region.height; ++y) {
        for (int x = region.x; x < region.x + region.width; ++x) {
            const PixelPair& pixel = model.pixels[index(x, y, model.width)];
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

void test_windows(const NoiseModel& model, const Blocks& blocks, int span, double alarm, NoiseVerdict& verdict) {
    const int size = span * blocks.size;
    for (int row = 0; row < blocks.windows_down(span); ++row) {
        for (int column = 0; column < blocks.windows_across(span); ++column) {
            const int x = column * blocks.size;
            const int y = row * blocks.size;
            const PixelRegion region{x, y, std::min(size, model.width - x), std::min(size, model.height - y)};
            const double share = 1.0 * region.width * region.height / static_cast<double>(model.pixels.size());
            const Evidence evidence = blocks.window(column, row, span);
            record(model, region, evidence, evidence.deviations(share) / alarm, verdict);
        }
    }
}

/// Single pixels, and windows of 2, 4 and 8.
void test_narrow_windows(const NoiseModel& model, NoiseVerdict& verdict) {
    const auto alone = [](PixelPair pixel) {
        pixel.correlation = 1;
        return narrow_evidence(pixel);
    };
    test_windows(model, gather(model, alone), 1, narrow_alarm, verdict);
    const Blocks pixels = gather(model, narrow_evidence);
    test_windows(model, pixels, 2, narrow_alarm, verdict);
    const Blocks pairs = pixels.doubled();
    test_windows(model, pairs, 2, narrow_alarm, verdict);
    test_windows(model, pairs, 4, narrow_alarm, verdict);
}

/// Windows of 8, 12, 16, 24 and so on, up to the whole image.
void test_wide_windows(const NoiseModel& model, NoiseVerdict& verdict) {
    Blocks blocks = gather(model, [&](const PixelPair& pixel) { return wide_evidence(pixel, model.symmetric); });
    while (true) {
        blocks = blocks.doubled();
        for (const int span : {4, 6}) {
            const double windows = static_cast<double>(blocks.windows_across(span)) * blocks.windows_down(span);
            test_windows(model, blocks, span, wide_alarm(windows), verdict);
            if (windows == 1) return;
        }
    }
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
        if (channel == Channel::luminance) test_the_light(model, verdict);
    }
    if (!verdict.agree) verdict.smallest_change = verdict.smallest_gain = verdict.excused = std::nullopt;
    return verdict;
}

}  // namespace ibl
