#pragma once

#include "image/sample_range.hpp"
#include "render/device_scene.hpp"
#include "render/film_band.hpp"

namespace ibl {

/// Where paths that learn put what they find (kernels/guiding/learning.cl).
struct Findings {
    Memory notes;
    Memory tallies;
};

/// The kernel that traces paths from the camera. It serves any scene with the features that it was made for.
class PathKernel {
public:
    /// Builds it if need be.
    explicit PathKernel(const DeviceScene& scene);

    /// One launch: adds `samples`, of which there are 1, 2, or 4 and more, to pixels [first_pixel, end_pixel).
    void trace(const DeviceScene& scene, const FilmBand& film, unsigned first_pixel, unsigned end_pixel,
               SampleRange samples, const Findings* findings = nullptr) const;

private:
    Kernel kernel_;
};

}  // namespace ibl
