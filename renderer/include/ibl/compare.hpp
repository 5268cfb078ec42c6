#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ibl/picture.hpp"

namespace ibl {

enum class CompareMode { automatic, noise, threshold, flip };

inline std::string_view to_string(CompareMode mode) {
    if (mode == CompareMode::automatic) return "auto";
    if (mode == CompareMode::flip) return "flip";
    return mode == CompareMode::noise ? "noise" : "threshold";
}

struct CompareOptions {
    CompareMode mode = CompareMode::automatic;  ///< noise if either image carries variance, else threshold

    // idiff's thresholds, with its defaults.
    double fail = 1e-6;
    double fail_relative = 0;
    double fail_percent = 0;
    std::optional<double> hard_fail;

    double flip_mean = 0.05;  ///< the largest mean error that passes in flip mode

    // Any of these develops a linear image as a render's PNG is developed, if the other image is a PNG or a JPEG.
    std::optional<double> exposure;      ///< in stops; else 0
    bool auto_exposure = false;          ///< meter the linear image, whatever `exposure` says
    std::optional<std::string> tonemap;  ///< a curve's name; else `neutral`

    std::optional<std::filesystem::path> mask;  ///< an image of their size: where it is black, nothing is compared
    bool ignore_alpha = false;
    bool ignore_profiles = false;  ///< compare the values that files store, whatever colour profiles they have
    std::vector<std::string> ignored_layers;  ///< by name, or `all`
};

/// NVIDIA's FLIP at 67 pixels a degree. A pixel's error is from 0 to 1.
struct FlipError {
    double mean = 0;
    double max = 0;
    double alpha_mean = 0;  ///< of the two alphas, taken as grey pictures
    bool is_hdr = false;    ///< HDR-FLIP, since both images are linear
};

/// A layer that both images have.
struct LayerComparison {
    std::string name;  ///< `depth` for the channel `Z`
    bool agree = true;
    std::size_t changed_pixels = 0;
    std::optional<PixelRegion> region;  ///< the box around them
};

struct Comparison {
    bool agree = false;
    CompareMode mode = CompareMode::threshold;  ///< the one that was used
    double rmse = 0;                            ///< over RGBA of the pixels that are finite in both
    double max_error = 0;
    std::string message;                    ///< the verdict in a sentence or two, with all that follows
    std::optional<PixelRegion> region;      ///< where the clearest change is
    std::optional<double> change;           ///< how large it is there, relative to the golden
    std::optional<double> smallest_change;  ///< on a pass in noise mode: a share of the light whose change would fail
    std::string likely_cause;               ///< empty unless a usual one fits
    std::optional<double> excused;          ///< on a pass in noise mode: the share of the light put down to fireflies
    std::optional<double> smallest_gain;    ///< and the least gain of all pixels alike that would fail
    std::optional<FlipError> flip;          ///< in flip mode, if the images have one size and are finite
    std::size_t compared_pixels = 0;        ///< those in both data windows that the mask lets through
    std::vector<LayerComparison> layers;
};

/// As `ibl-render compare` does it. Needs no device. Throws InputError for a bad mask, exposure or curve.
IBL_API Comparison compare(const Picture& picture, const Picture& golden, const CompareOptions& options = {});

/// Draws where they differ, to a PNG or a JPEG. Throws InputError.
IBL_API void save_difference(const Picture& picture, const Picture& golden, const std::filesystem::path& file,
                             const CompareOptions& options = {});

/// Reads both, compares them, and draws `difference` if it is given. Throws InputError.
IBL_API Comparison compare_files(const std::filesystem::path& image, const std::filesystem::path& golden,
                                 const CompareOptions& options = {},
                                 const std::optional<std::filesystem::path>& difference = {},
                                 const WarningSink& warn = {});

/// What `ibl-render compare --json` prints.
IBL_API std::string json_of(const Comparison& comparison);

}  // namespace ibl
