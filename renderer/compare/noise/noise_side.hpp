#pragma once

#include <vector>

#include "image/image.hpp"

namespace ibl {

enum class Channel { luminance, red, green, blue, alpha };

inline double square(double value) { return value * value; }

/// One channel of one image.
struct Side {
    std::vector<double> values;
    std::vector<double> variances;
    double samples = 0;        ///< 0 if it is not known, or if the image has no noise
    bool is_adaptive = false;  ///< its pixels may have different numbers of samples
    bool has_variance = false;
    bool has_photons = false;

    bool borrows_from(const Side& other) const {
        return !has_variance && samples > 0 && other.has_variance && other.samples > 0;
    }
};

Side read_side(const Image& image, Channel channel);

}  // namespace ibl
