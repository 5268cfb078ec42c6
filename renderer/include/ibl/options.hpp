#pragma once

#include <compare>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "ibl/picture.hpp"

namespace ibl {

/// Samples [first, end) of every pixel.
struct SampleRange {
    unsigned first = 0;
    unsigned end = 0;

    unsigned count() const { return end - first; }
    auto operator<=>(const SampleRange&) const = default;
};

enum class Precision { full, half };

/// Where a device keeps the map.
enum class MapTexture { image, buffer };

inline std::string_view to_string(MapTexture texture) { return texture == MapTexture::image ? "image" : "buffer"; }

/// `general` kernels are built once and serve every scene. `special` ones are a scene's own, and trace faster.
enum class Kernels { general, special };

inline std::string_view to_string(Kernels kernels) { return kernels == Kernels::general ? "general" : "special"; }

/// What a render is asked for beyond what its scene says.
struct RenderOptions {
    LayerChoice layers;
    std::optional<SampleRange> range;  ///< only these of the scene's samples, for `merge`
    std::optional<double> time_limit;  ///< seconds of rendering
    std::optional<double> noise;       ///< the relative error at which a pixel stops
    bool denoise = false;
    std::optional<std::filesystem::path> checkpoint;  ///< progress is saved there, and resumed from it
    std::optional<int> lanes;                         ///< 1, 8 or 16, in place of the device's fastest
    std::optional<MapTexture> texture;                ///< likewise
    std::optional<PixelRegion> region;  ///< only these pixels, with the values that they have in the whole picture
    bool material_layer = false;        ///< these two are numbered like `layers.id`
    bool part_layer = false;
    std::optional<Kernels> kernels;  ///< in place of those that suit the size of the job

    /// Private to the library: what a batch hashes beside the layers. This does not compile unless it names every
    /// field.
    auto fields() const {
        [[maybe_unused]] const auto& [choice, a, b, c, d, e, f, g, h, material, part, i] = *this;
        return std::tie(a, b, c, d, e, f, g, h, i);
    }
};

/// How a picture becomes a file. All but `precision` and `color_space` is for PNG and JPEG.
struct SaveOptions {
    Precision precision = Precision::full;           ///< of an EXR
    std::optional<double> exposure;                  ///< in stops, in place of the scene's
    bool auto_exposure = false;                      ///< meter the picture, whatever `exposure` and the scene say
    std::optional<std::string> tonemap;              ///< a curve's name, in place of the scene's
    std::optional<std::filesystem::path> backplate;  ///< a photograph that shows where the picture is transparent
    int bits = 8;                                    ///< of a PNG: 8 or 16
    /// With any of these three, an OpenColorIO view takes the place of the curve. The config is OCIO's unless it is
    /// given.
    std::optional<std::filesystem::path> ocio_config;
    std::optional<std::string> ocio_display;
    std::optional<std::string> ocio_view;
    std::optional<std::string> color_space;    ///< of linear files, in place of the scene's
    std::optional<std::string> white_balance;  ///< kelvins or `auto`, in place of the scene's

    /// As RenderOptions::fields.
    auto fields() const {
        const auto& [a, b, c, d, e, f, g, h, i, j, k] = *this;
        return std::tie(a, b, c, d, e, f, g, h, i, j, k);
    }
};

/// What `--set PATH=VALUE` gives: {"render.samples", "256"}.
struct Override {
    std::string path;            ///< `objects.0.radius`; a step may be an object's name, or `*`. `look` names a look
    std::string value;           ///< JSON, or else a string; a file's name in it is relative to the current folder
    std::string origin{};        ///< what errors call it, such as `--samples 0`; by default `PATH=VALUE`
    bool value_is_text = false;  ///< never read as JSON: a map may be called `1`
    std::filesystem::path folder{};  ///< takes the current folder's place
};
using Setting = Override;

/// All that lies between a scene file and its image files. A backplate hides the scene's map here.
struct JobOptions {
    std::vector<Override> overrides;
    RenderOptions render;
    SaveOptions save;
    std::vector<std::filesystem::path> allowed_folders{};  ///< whose files models may name, besides those in their own
    bool keeps_noise = false;  ///< the override `look` takes more samples, and does not denoise
};

/// What `--gain NAME=VALUE` gives.
struct LightGain {
    std::string group;
    std::string value;  ///< a factor or a colour, as a scene would write it
};

}  // namespace ibl
