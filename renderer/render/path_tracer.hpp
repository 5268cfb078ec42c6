#pragma once

#include "image/sample_range.hpp"
#include "render/film_band.hpp"
#include "render/stage.hpp"

namespace ibl {

/// The path tracing kernel for one scene.
class PathTracer {
public:
    /// Builds the kernels.
    explicit PathTracer(const Stage& stage);

    Device& device() const { return stage_.device(); }

    /// In samples. A work-item traces a quarter of a pass in turn, and that alone must not make a launch too long.
    unsigned longest_pass() const { return stage_.has("HAS_TREE") ? 256 : 1024; }

    /// One launch: adds `samples`, of which there are 1, 2, or 4 and more, to pixels [first_pixel, end_pixel).
    void trace(const FilmBand& film, unsigned first_pixel, unsigned end_pixel, SampleRange samples) const;

    /// An estimate for a picture of so many pixels, from timing spots all over it.
    double seconds_for_one_sample(unsigned pixels) const;

private:
    const Stage& stage_;
    Kernel trace_;
};

}  // namespace ibl
