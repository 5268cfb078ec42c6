#pragma once

#include <vector>

#include "image/image.hpp"
#include "render/film_band.hpp"

namespace ibl {

/// The next number of samples above `done` at which pixels are judged: 16, 24, 32, 48 and so on. Being fixed, these
/// make an adaptive render repeatable.
unsigned next_verdict_after(unsigned done);

/// The estimated error at which a pixel with `done` of at most `most` samples may stop. With few samples it is well
/// below `noise`: the estimate has not seen the rare paths yet, and halving the error is cheap. Samples then go where
/// they lower the picture's error most, in proportion to each pixel's deviation (Neyman's allocation).
double allowed_error(double noise, unsigned done, unsigned most);

/// Those of `pixels`, which lie in `band`, whose relative error is still above `noise`. `image` has a variance layer.
///
/// A pixel's own variance is a rough estimate, and lowest exactly when it has missed a rare bright path. Stopping on it
/// would darken the picture, so the mean over the neighbourhood decides.
std::vector<unsigned> still_noisy(const std::vector<unsigned>& pixels, const Image& image, const kernel::Band& band,
                                  double noise);

/// The pixels of a band that need more than the `done` samples that the furthest have. Where a verdict is due, it
/// develops the band into `image`.
std::vector<unsigned> unfinished_pixels(const FilmBand& film, Image& image, unsigned done, double noise);

}  // namespace ibl
