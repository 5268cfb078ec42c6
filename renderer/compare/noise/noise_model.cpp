#include "compare/noise/noise_model.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include "compare/image_pair.hpp"
#include "compare/noise/noise_correlation.hpp"
#include "shared/caustics.h"

namespace ibl {
namespace {

constexpr double relative_rounding = 1e-3;  // two half floats
constexpr double absolute_rounding = 1e-7;  // the step between the smallest half floats, rounded up
constexpr double contrast_rounding = 1e-2;  // a GPU blends texels with 8-bit weights
constexpr double sliver_samples = 1.5;      // an edge is uncertain by this many samples, even if all groups agree
constexpr double largest_sliver = 0.2;      // enough for a pixel to fall wholly on the other side of an edge
constexpr double dark_samples = 4;          // that a pixel may have without a variance to tell of them
constexpr double lucky_groups = 3;          // how many times too small a lone pixel's deviation may come out
constexpr double broad_caustic = 0.5;    // in deviations of one sample: what photons can add without showing as noise
constexpr double sharp_caustic = 4;      // a lone peak is 3.2 times the scatter of the 3 × 3 pixels around it
constexpr double chance_ratio = 1.5;     // that luck often gives between the variances of two such patches
constexpr double least_deviation = 0.1;  // of one sample, as a share of its value, wherever a caustic can fall

/// The variance of `side`, with what the other image tells about it. Ours falls between 1/n and 1/n².
double variance_of(const Side& side, const Side& other, std::size_t pixel) {
    const double ratio = side.samples > 0 ? other.samples / side.samples : 0;
    if (side.borrows_from(other)) return other.variances[pixel] * std::max(ratio, square(ratio));
    // An image with fewer samples may have met none of the rare paths that the other has found.
    return std::max(side.variances[pixel], ratio > 1 ? other.variances[pixel] * ratio : 0);
}

/// A borrowed variance knows nothing of the borrower's fireflies, and any excess may be one. Nor does it know of
/// the rare sample that finds no light, where nearly all find the sun.
double firefly_variance(const Side& side, const Side& other, std::size_t pixel) {
    if (!side.borrows_from(other)) return 0;
    const double excess = side.values[pixel] - other.values[pixel];
    if (excess > 0) return square(excess);
    return square(std::min(dark_samples / side.samples, 0.5) * other.values[pixel] / narrow_alarm);
}

/// The deviation of a pixel on an edge, as a share of the contrast there.
double sliver_share(const Side& image, const Side& golden) {
    const auto share = [](const Side& side) { return side.samples > 0 ? sliver_samples / side.samples : 0; };
    const double larger = std::max(share(image), share(golden));
    return larger > 0 ? std::min(larger, largest_sliver) : largest_sliver;
}

/// The variance along one axis, in pixels, of the blur in an image's caustics.
double blur_of(const Side& side) {
    if (!side.has_photons || side.samples == 0) return 0;
    constexpr int steps = 64;
    double sum = 0;
    for (int step = 0; step < steps; ++step) {
        const auto sample = static_cast<unsigned>(side.samples * (step + 0.5) / steps);
        sum += square(kernel::photon_radius(sample >> kernel::SET_SAMPLE_BITS));
    }
    return sum / steps / 6;  // of an Epanechnikov disc
}

/// What unequal blur adds to a pixel's deviation, as a share of the contrast there. A blur moves a pixel by half
/// its variance times the Laplacian, which is at most four times the contrast.
double blur_share(const Side& image, const Side& golden) {
    return 2 * std::abs(blur_of(image) - blur_of(golden)) / narrow_alarm;
}

struct Range {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    void include(double value) {
        low = std::min(low, value);
        high = std::max(high, value);
    }
    double size() const { return high - low; }
};

/// Fills in what depends on the 3 × 3 pixels around (x, y).
void consult_neighbours(NoiseModel& model, int x, int y, double sliver, double glint) {
    const auto at = [&](int column, int row) -> PixelPair& { return model.pixels[model.index(column, row)]; };
    Range image;
    Range golden;
    Range variance;
    double sum = 0;
    int count = 0;
    for (int row = std::max(y - 1, 0); row <= std::min(y + 1, model.height - 1); ++row) {
        for (int column = std::max(x - 1, 0); column <= std::min(x + 1, model.width - 1); ++column) {
            const PixelPair& other = at(column, row);
            image.include(other.image);
            golden.include(other.golden);
            variance.include(other.variance);
            if (column == x && row == y) continue;
            sum += other.variance;
            ++count;
        }
    }
    // The lesser contrast, so that a change does not excuse itself.
    const double contrast = std::min(image.size(), golden.size());
    PixelPair& pixel = at(x, y);
    pixel.rounding = relative_rounding * std::max(std::abs(pixel.image), std::abs(pixel.golden)) +
                     contrast_rounding * contrast + absolute_rounding;
    pixel.nearby_variance = sum / std::max(count, 1);
    pixel.worst_variance += variance.high + square(sliver * contrast);
    // A faint glint is a few hits in one pixel, with no neighbour to pool with, and its four groups may agree by luck.
    const double lone_variance = std::max(pixel.variance - pixel.nearby_variance, 0.0);
    pixel.worst_variance +=
        std::min(square(lucky_groups) * lone_variance, square(glint * std::max(image.size(), golden.size())));
}

/// One image in the 3 × 3 pixels around a place. The variances are those of a single sample.
struct Patch {
    double value = 0;
    double variance = 0;   ///< by the layer
    double roughness = 0;  ///< by the scatter of the pixels, which counts edges too
};

Patch patch_around(const Side& side, const NoiseModel& model, int x, int y) {
    double values = 0;
    double squares = 0;
    double variances = 0;
    int count = 0;
    for (int row = std::max(y - 1, 0); row <= std::min(y + 1, model.height - 1); ++row) {
        for (int column = std::max(x - 1, 0); column <= std::min(x + 1, model.width - 1); ++column) {
            const std::size_t pixel = model.index(column, row);
            values += side.values[pixel];
            squares += square(side.values[pixel]);
            variances += side.variances[pixel];
            ++count;
        }
    }
    const double value = values / count;
    return {value, side.samples * variances / count, side.samples * std::max(squares / count - square(value), 0.0)};
}

struct UnfoundLight {
    double light = 0;
    double evident = 0;  ///< a share of it
};

/// The light that photons may have brought to a pixel, and paths alone not yet. A broad caustic shows in the
/// photons' noise, and a sharp one as a peak. Where paths have found it theirs is far more, and this fades.
UnfoundLight unfound_light(const Side& photons, const Side& paths, const NoiseModel& model, int x, int y) {
    Patch with = patch_around(photons, model, x, y);
    Patch without = patch_around(paths, model, x, y);
    const double least = square(least_deviation * without.value + absolute_rounding);
    const double rougher = (with.roughness + least) / (without.roughness + least);
    if (!photons.has_variance) with.variance = (without.variance + least) * rougher;
    if (!paths.has_variance) without.variance = with.variance / std::max(rougher, 1.0);
    const double broad =
        broad_caustic * std::sqrt(with.variance) * std::pow(with.variance / (without.variance + least), 0.25);
    // Only the layer tells a speck, which says nothing against a peak beside it, from an edge that both have.
    const double edge = paths.has_variance ? std::sqrt(without.roughness / paths.samples) : 0;
    const double peak = std::sqrt(with.roughness / photons.samples) - 2 * edge;
    const double light = broad + sharp_caustic * std::max(peak, 0.0);
    const double excess = with.variance - chance_ratio * without.variance;
    return {std::min(light, std::max(photons.values[model.index(x, y)], 0.0)), excess > 0 ? excess / with.variance : 0};
}

}  // namespace

NoiseModel model_noise(const Image& image, const Image& golden, Channel channel) {
    const Side ours = read_side(image, channel);
    const Side theirs = read_side(golden, channel);
    const bool both_noise_free = !ours.has_variance && !theirs.has_variance;
    const bool any_photons = channel != Channel::alpha && (ours.has_photons || theirs.has_photons);
    // Paths' specks break the symmetry as fewer samples do.
    const bool mixed = any_photons && !both_noise_free && ours.samples > 0 && theirs.samples > 0 &&
                       ours.has_photons != theirs.has_photons;
    NoiseModel model{.width = image.width,
                     .height = image.height,
                     .symmetric = both_noise_free || (ours.samples > 0 && ours.samples == theirs.samples && !mixed),
                     .pixels = std::vector<PixelPair>(image.pixel_count())};
    model.independent = !any_photons && ours.samples > 0 && theirs.samples > 0;
    if (mixed) model.photons_in = ours.has_photons ? PhotonsIn::image : PhotonsIn::golden;
    for (std::size_t pixel = 0; pixel < model.pixels.size(); ++pixel) {
        model.pixels[pixel] = {
            .image = ours.values[pixel],
            .golden = theirs.values[pixel],
            .variance = variance_of(ours, theirs, pixel) + variance_of(theirs, ours, pixel),
            .worst_variance = firefly_variance(ours, theirs, pixel) + firefly_variance(theirs, ours, pixel)};
    }
    const double sliver = sliver_share(ours, theirs) + (any_photons ? blur_share(ours, theirs) : 0);
    const double glint = any_photons ? 2 * sliver_share(ours, theirs) : 0;
    for (int y = 0; y < model.height; ++y) {
        for (int x = 0; x < model.width; ++x) {
            consult_neighbours(model, x, y, sliver, glint);
            if (!mixed) continue;
            const UnfoundLight unfound =
                ours.has_photons ? unfound_light(ours, theirs, model, x, y) : unfound_light(theirs, ours, model, x, y);
            PixelPair& pixel = model.pixels[model.index(x, y)];
            pixel.unfound = ours.has_photons ? unfound.light : -unfound.light;
            pixel.evident = unfound.evident;
        }
    }
    if (any_photons) measure_correlation(model);
    return model;
}

}  // namespace ibl
