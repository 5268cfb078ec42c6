#pragma once

#include <optional>
#include <string>

#include "ibl/picture.hpp"

namespace ibl {

enum class CompareMode { automatic, noise, threshold };

struct CompareOptions {
    CompareMode mode = CompareMode::automatic;  ///< noise if either image carries variance, else threshold

    // idiff's thresholds, with its defaults.
    double fail = 1e-6;
    double fail_relative = 0;
    double fail_percent = 0;
    std::optional<double> hard_fail;
};

struct PixelRegion {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
};

struct Comparison {
    bool agree = false;
    CompareMode mode = CompareMode::threshold;  ///< the one that was used
    double rmse = 0;                            ///< over RGBA of the pixels that are finite in both
    double max_error = 0;
    std::string message;                    ///< the verdict in a sentence or two, with all that follows
    std::optional<PixelRegion> region;      ///< where the clearest change is
    std::optional<double> change;           ///< how large it is there, relative to the golden
    std::optional<double> smallest_change;  ///< on a pass in noise mode: the least gain of the whole that would fail
    std::string likely_cause;               ///< empty unless a usual one fits
};

/// As `ibl-render compare` does it. Needs no device.
IBL_API Comparison compare(const Picture& picture, const Picture& golden, const CompareOptions& options = {});

}  // namespace ibl
