#include "post/exposure.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "compute/reduction.hpp"

namespace ibl {
namespace {

constexpr double middle_grey = 0.18;
constexpr double widest_span_stops = 48;
constexpr std::size_t most_metered_pixels = 1 << 17;

/// Weighted log2 luminances. A bin keeps the mean of what fell into it, so where its edges lie hardly matters.
class LogHistogram {
public:
    LogHistogram(double lowest, double highest)
        : lowest_(lowest), bins_per_stop_(bin_count / std::max(highest - lowest, 1.0)) {}

    void add(double stops, double weight) {
        if (stops < lowest_ - 1) return;
        Bin& bin =
            bins_[static_cast<std::size_t>(std::clamp((stops - lowest_) * bins_per_stop_, 0.0, bin_count - 1.0))];
        bin.weight += weight;
        bin.stops += (stops - bin.stops) * weight / bin.weight;
    }

    double total_weight() const {
        double total = 0;
        for (const Bin& bin : bins_) total += bin.weight;
        return total;
    }

    /// The mean between two quantiles. Unlike a single quantile, it never jumps across a gap in the histogram.
    double mean_between(double low, double high) const {
        const double total = total_weight();
        double below = 0;
        double sum = 0;
        for (const Bin& bin : bins_) {
            const double above = below + bin.weight / total;
            sum += bin.stops * (std::clamp(above, low, high) - std::clamp(below, low, high));
            below = above;
        }
        return sum / (high - low);
    }

    /// Weights fall from all at `kept` stops to nothing at `dropped`.
    void fade_out(double kept, double dropped) {
        for (Bin& bin : bins_) bin.weight *= std::clamp((bin.stops - dropped) / (kept - dropped), 0.0, 1.0);
    }

private:
    struct Bin {
        double weight = 0;
        double stops = 0;
    };
    static constexpr int bin_count = 1024;

    double lowest_;
    double bins_per_stop_;
    std::vector<Bin> bins_ = std::vector<Bin>(bin_count);
};

/// On the host: a histogram needs only a sample of the pixels, which takes less time than loading a kernel would.
LogHistogram meter(const Image& image, const Reduction& range) {
    const double highest = std::log2(range.max);
    const double lowest = highest - widest_span_stops;
    LogHistogram histogram(range.min > 0 ? std::max<double>(std::log2(range.min), lowest) : lowest, highest);
    const std::size_t step = (image.pixel_count() + most_metered_pixels - 1) / most_metered_pixels;
    for (std::size_t run = 0; run < image.pixel_count() / step; ++run) {
        // One pixel of each run, at a place that no pattern in the picture can keep step with.
        const double place = static_cast<double>(run) * std::numbers::phi * static_cast<double>(step);
        const std::size_t pixel = run * step + static_cast<std::size_t>(place) % step;
        const float opacity = std::min(image.opacity(pixel), 1.0F);
        const float shown = luminance(image.color(pixel)) / opacity;
        if (opacity > 0 && shown > 0 && std::isfinite(shown)) histogram.add(std::log2(shown), opacity);
    }
    return histogram;
}

double typical_stops(const Image& image, const Reduction& range) {
    LogHistogram histogram = meter(image, range);
    if (histogram.total_weight() == 0) return std::log2(range.max);  // a speck that the sample missed
    // What lies this far below the light tones will look black, and so counts as little as black does.
    const double light_tones = histogram.mean_between(0.8, 0.9);
    histogram.fade_out(light_tones - 8, light_tones - 12);
    return histogram.mean_between(0.1, 0.9);
}

double stops_to_middle_grey(const Image& image, const Reduction& range) {
    return range.max > 0 ? std::log2(middle_grey) - typical_stops(image, range) : 0;
}

}  // namespace

double automatic_stops(const Image& image) {
    Reduction range;
    for (std::size_t pixel = 0; pixel < image.pixel_count(); ++pixel) {
        const float value = luminance(image.color(pixel));
        if (!std::isfinite(value)) continue;
        range.min = std::min(range.min, value);
        range.max = std::max(range.max, value);
    }
    return stops_to_middle_grey(image, range);
}

Exposure measure_exposure(Device& device, const Image& image) {
    const Reduction range =
        reduce(device, {.kind = Expression::Kind::luminance, .stride = 3}, image.pixel_count(), image.rgb);
    if (range.finite == 0) return {};
    return {range.min, range.max, stops_to_middle_grey(image, range)};
}

}  // namespace ibl
