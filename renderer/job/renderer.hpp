#pragma once

#include <memory>
#include <string>

#include "core/observer.hpp"
#include "image/sample_range.hpp"
#include "post/denoiser.hpp"
#include "render/bulk_geometry.hpp"
#include "render/device_map.hpp"
#include "render/variant.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// A map that is ready to light scenes on one device.
struct LoadedMap {
    DeviceMap on_device;
    Variant variant;  ///< the map's size has a say in it
    std::string hash;
};

struct LayerChoice {
    bool variance = false;
    bool albedo = false;
    bool normal = false;
    bool depth = false;
    bool id = false;
};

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
    Variant variant;
    std::optional<Bounds> bounds;
    unsigned samples = 0;
    double mean_samples = 0;   ///< fewer with `noise`
    bool interrupted = false;  ///< some pixels then have more than `samples`
    Seconds seconds;
};

struct MapFile {
    Image texels;
    std::string name;
};

/// A scene's map or constant colour, as stored. Needs no device.
MapFile read_map(const Environment& environment, const WarningSink& warn);

/// Converts the texels to Rec. 709, and counts negative and non-finite ones as 0.
LoadedMap load_map(Device& device, MapFile file, const VariantRequest& request, const WarningSink& warn);

/// From a scene to linear pixels that say how they were made.
Rendered render_scene(Device& device, const Scene& scene, LoadedMap& map, const RenderRequest& request,
                      const Observer& observer);

}  // namespace ibl
