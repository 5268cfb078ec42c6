#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ibl/compute.hpp"
#include "ibl/options.hpp"
#include "ibl/scene.hpp"

namespace ibl {

struct Seconds {
    double load = 0;
    double build = 0;
    double render = 0;
    double write = 0;
    double total = 0;
};

struct BoundingBox {
    Triple min{};
    Triple max{};
};

struct CameraFacts {
    std::string projection;                           ///< `camera.type`
    std::array<std::array<double, 4>, 4> to_world{};  ///< by rows; the camera looks along its -Z
    /// In pixels from the whole picture's top left corner; for OpenCV, subtract 0.5 from cx and cy. An orthographic
    /// camera's fx and fy are pixels for each unit of the scene, and a panorama has none.
    std::optional<std::array<Triple, 3>> intrinsics;
};

/// How a render went.
struct RenderFacts {
    std::string device;
    int lanes = 1;
    MapTexture texture = MapTexture::buffer;
    int width = 0;
    int height = 0;
    unsigned samples = 0;
    double mean_samples = 0;            ///< fewer with `noise`
    std::optional<BoundingBox> bounds;  ///< of all shapes but the grounds
    std::optional<double> clamp;
    bool denoised = false;
    std::string caustics;  ///< the estimator that ran: `auto` or `paths`
    Seconds seconds;
    CameraFacts camera;
    std::optional<double> light_cut;  ///< about what share of the light `render.max_bounces` cuts, if it is a number
    Kernels kernels = Kernels::general;
};

struct Exposure {
    float min = 0;  ///< luminance, over the finite pixels; 0 if there is none
    float max = 0;
    double auto_stops = 0;  ///< brings the image's typical luminance to middle grey; 0 if the image is black
};

struct RenderReport : RenderFacts {
    std::vector<std::filesystem::path> outputs;
    Exposure exposure;
    double stops = 0;  ///< what PNG and JPEG get
};

/// What `Renderer::watch` tells its caller.
struct WatchEvents {
    /// The outputs were replaced. `is_final`: with all the scene's samples.
    std::function<void(const RenderReport& report, bool is_final)> picture;
    /// The outputs are as they were, and the watch goes on.
    std::function<void(const std::string& message)> fault;
};

struct MergeReport {
    int width = 0;
    int height = 0;
    unsigned samples = 0;
    std::string sample_ranges;  ///< such as `0:32,64:96`
};

struct SunFacts {
    Triple direction{};    ///< towards it, in the default layout
    double elevation = 0;  ///< in degrees
    double share = 0;      ///< of all the map's light, by luminance
    double azimuth = 0;    ///< in degrees, as `camera.orbit` has it: 0 is +Z, and 90 is +X
    Triple color{};        ///< linear Rec. 709, with a luminance of 1
};

/// The facts and faults of an environment map or a render. A pixel with a non-finite channel is only counted.
struct PictureFacts {
    int width = 0;
    int height = 0;
    std::vector<std::string> channels;
    Triple mean{};
    Reduction luminance;       ///< its indices count pixels in reading order
    std::size_t negative = 0;  ///< pixels with a channel below 0
    std::optional<SunFacts> sun;
    std::array<Triple, 9> harmonics{};              ///< on the basis 1, y, z, x, xy, yz, 3zz-1, xz, xx-yy
    std::map<std::string, std::string> provenance;  ///< an EXR's `ibl:` attributes, without that prefix
    std::vector<std::string> warnings;
    bool cube_cross = false;  ///< it is an unfolded cube, and the sun and the harmonics are those of that cube

    /// The column and the row.
    std::array<std::size_t, 2> place_of(std::size_t pixel) const { return {pixel % width, pixel / width}; }
};

/// What `ibl-render inspect --json` prints.
IBL_API std::string json_of(const PictureFacts& facts);

struct SelftestResult {
    std::string name;
    double error = 0;  ///< the largest; infinite for a wrong index or count, or a value that is not a number
    double tolerance = 0;

    bool passed() const { return error <= tolerance; }
};

/// Hears of each check as soon as it is done.
using SelftestSink = std::function<void(const SelftestResult& result)>;

}  // namespace ibl
