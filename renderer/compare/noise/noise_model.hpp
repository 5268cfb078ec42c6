#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "compare/noise/noise_side.hpp"
#include "image/image.hpp"

namespace ibl {

/// In deviations, for windows of a few pixels. It is far out, because their noise is not Gaussian.
constexpr double narrow_alarm = 8;

/// One channel of a pixel in two images, and what may make them differ although nothing has changed.
struct PixelPair {
    double image = 0;
    double golden = 0;
    double rounding = 0;         ///< the difference that arithmetic and storage explain
    double variance = 0;         ///< of the difference; from this pixel alone, so very rough
    double nearby_variance = 0;  ///< the mean of the neighbours', and so independent of this pixel's own luck
    double worst_variance = 0;   ///< a cautious figure, which allows for fireflies and for slivers of an edge
    double unfound = 0;          ///< the difference, with its sign, that caustics found by one side alone may make
    double evident = 0;          ///< the share of that which the photons' noise bears out
    double correlation = 1;      ///< how much noise that it shares with its neighbours multiplies the variance of a sum

    /// One over the deviation nearby, or less, so that the difference counts for at most two deviations.
    double capped_weight() const {
        const double half = (image - golden) / 2;
        return 1 / std::sqrt(nearby_variance + rounding * rounding + half * half);
    }
};

enum class PhotonsIn { both_or_neither, image, golden };

struct NoiseModel {
    int width = 0;
    int height = 0;
    bool symmetric = false;    ///< both were made alike, so either is as likely as the other to be the brighter
    bool independent = false;  ///< no two pixels share any noise
    PhotonsIn photons_in = PhotonsIn::both_or_neither;
    std::vector<PixelPair> pixels;

    std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(y) * static_cast<std::size_t>(width) + static_cast<std::size_t>(x);
    }
};

NoiseModel model_noise(const Image& image, const Image& golden, Channel channel);

}  // namespace ibl
