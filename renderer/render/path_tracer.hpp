#pragma once

#include "core/observer.hpp"
#include "image/sample_range.hpp"
#include "render/device_scene.hpp"
#include "render/film_band.hpp"
#include "render/pacer.hpp"

namespace ibl {

/// Renders in passes. A pass adds a range of samples to every pixel, in as many launches as keep each one short.
/// The pixels do not depend on how either is cut.
class PathTracer {
public:
    /// Builds the kernels.
    explicit PathTracer(const DeviceScene& scene);

    /// Fills `image`, and the variance layers that it has.
    void render(SampleRange samples, Image& image, const Observer& observer);

private:
    void trace(const FilmBand& film, unsigned first_pixel, unsigned end_pixel, SampleRange pass) const;

    const DeviceScene& scene_;
    Kernel trace_;
    Pacer pacer_;
};

}  // namespace ibl
