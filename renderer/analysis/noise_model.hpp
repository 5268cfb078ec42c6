#pragma once

#include <vector>

#include "image/image.hpp"

namespace ibl {

enum class Channel { luminance, red, green, blue, alpha };

/// One channel of a pixel in two images, and what may make them differ although nothing has changed.
struct PixelPair {
    double image = 0;
    double golden = 0;
    double rounding = 0;         ///< the difference that arithmetic and storage explain
    double variance = 0;         ///< of the difference; from this pixel alone, so very rough
    double nearby_variance = 0;  ///< the mean of the neighbours', and so independent of this pixel's own luck
    double worst_variance = 0;   ///< a cautious figure, which allows for fireflies and for slivers of an edge
};

struct NoiseModel {
    int width = 0;
    int height = 0;
    bool symmetric = false;  ///< both were made alike, so either is as likely as the other to be the brighter
    std::vector<PixelPair> pixels;
};

NoiseModel model_noise(const Image& image, const Image& golden, Channel channel);

}  // namespace ibl
