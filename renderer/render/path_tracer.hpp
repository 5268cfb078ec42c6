#pragma once

#include "image/sample_range.hpp"
#include "render/device_scene.hpp"
#include "render/film_band.hpp"

namespace ibl {

/// The path tracing kernel for one scene.
class PathTracer {
public:
    /// Builds the kernels.
    explicit PathTracer(const DeviceScene& scene);

    Device& device() const { return scene_.device(); }

    /// In samples. A work-item traces a quarter of a pass in turn, and that alone must not make a launch too long.
    unsigned longest_pass() const { return scene_.scene().features.tree ? 256 : 1024; }

    /// One launch: adds `samples`, of which there are 1, 2, or 4 and more, to pixels [first_pixel, end_pixel).
    void trace(const FilmBand& film, unsigned first_pixel, unsigned end_pixel, SampleRange samples) const;

private:
    const DeviceScene& scene_;
    Kernel trace_;
};

}  // namespace ibl
