#pragma once

#include "ibl/observer.hpp"
#include "render/path_kernel.hpp"

/// What can be told of a picture from sketches of a few thousand paths. Two of them have the same random numbers, so
/// their difference has little noise.
namespace ibl {

/// The same view, with about so many pixels.
kernel::Camera with_pixels(kernel::Camera camera, double pixels);

struct Grain {
    double light = 0;  ///< the luminance of a typical pixel
    double noise = 0;  ///< the mean of a sample's relative variance. Each pixel counts for at most 4
};

Grain measure_grain(const DeviceScene& scene, const PathKernel& paths, const Observer& observer);

/// The share of the light that the scene's limit on bounces cuts. It is the more exact, the more `samples` the picture
/// has.
double light_cut_by_bounces(const DeviceScene& scene, const PathKernel& paths, unsigned samples,
                            const Observer& observer);

/// Whether shadow rays find enough behind the scene's glass to repay crossing it. A small picture is not worth asking.
bool gains_by_panes(const DeviceScene& scene, const Observer& observer);

/// For a coarse picture of the same view: which of its pixels show an object, with the map hidden.
struct Silhouette {
    glm::ivec2 size{0};
    BulkVector<float> alpha;
};

Silhouette sketch_silhouette(const DeviceScene& scene, const Observer& observer);

/// Whether lighting what is seen through one-sided faces as a cutaway changes the picture.
bool shows_cutaway(const DeviceScene& scene, const PathKernel& paths, const Observer& observer);

}  // namespace ibl
