#pragma once

#include <memory>
#include <string>

#include "ibl/observer.hpp"
#include "ibl/picture.hpp"
#include "image/sample_range.hpp"
#include "job/map_loading.hpp"
#include "post/denoiser.hpp"
#include "render/bulk_geometry.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// What a render is asked for beyond what its scene says.
struct RenderRequest {
    std::optional<SampleRange> range;  ///< only these of the scene's samples
    LayerChoice layers;
    std::optional<double> time_limit;  ///< seconds of rendering
    std::optional<double> noise;       ///< the relative error at which a pixel stops
    std::optional<std::filesystem::path> checkpoint;
    std::shared_ptr<const Denoiser> denoiser;
};

struct Seconds {
    double load = 0;
    double build = 0;
    double render = 0;
    double write = 0;
    double total = 0;
};

struct Rendered {
    Image image;
    KernelForm form;
    std::optional<Bounds> bounds;
    unsigned samples = 0;
    double mean_samples = 0;   ///< fewer with `noise`
    bool interrupted = false;  ///< some pixels then have more than `samples`
    Seconds seconds;
};

/// From a scene to linear pixels that say how they were made.
Rendered render_scene(Device& device, const Scene& scene, LoadedMap& map, const RenderRequest& request,
                      const Observer& observer);

}  // namespace ibl
