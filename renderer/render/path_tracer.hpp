#pragma once

#include "core/observer.hpp"
#include "render/device_scene.hpp"
#include "render/pacer.hpp"
#include "shared/film.h"

namespace ibl {

/// Samples [first, end) of every pixel.
struct SampleRange {
    unsigned first = 0;
    unsigned end = 0;

    unsigned count() const { return end - first; }
    bool operator==(const SampleRange&) const = default;
};

/// Renders in passes. A pass adds a range of samples to every pixel, in as many launches as keep each one short.
/// The pixels do not depend on how either is cut.
class PathTracer {
public:
    /// Builds the kernels.
    explicit PathTracer(const DeviceScene& scene);

    Image render(SampleRange samples, const Observer& observer);

private:
    struct FilmMemory {
        Memory tallies;
        Memory sample_counts;
        unsigned pixels = 0;
        unsigned first_sample = 0;
    };

    void trace(const FilmMemory& film, unsigned first_pixel, unsigned end_pixel, SampleRange pass) const;
    Image resolve(const FilmMemory& film) const;

    const DeviceScene& scene_;
    Kernel trace_;
    Kernel resolve_;
    Pacer pacer_;
};

}  // namespace ibl
