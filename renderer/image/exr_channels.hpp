#pragma once

#include <optional>
#include <string>
#include <vector>

#include "image/image.hpp"

// Which channels of an EXR file are what, going by their names.
namespace ibl {

struct ExrPart {
    std::string name;  ///< empty in most files of one part
    std::vector<std::string> channels;
};

/// Where a file keeps its picture.
struct ExrColor {
    int part = 0;
    std::string layer;                  ///< what stands before the last dot in the names of the channels
    std::vector<std::string> channels;  ///< red, green and blue; or one, for grey; or Y, RY and BY
    std::string alpha;                  ///< empty if there is none
    bool is_luminance_chroma = false;
    bool is_guess = false;  ///< its name does not say that it is the picture
};

/// The channels most likely to be the picture, or nothing if none hold colour.
std::optional<ExrColor> find_color(const std::vector<ExrPart>& parts);

/// Groups the channels beside `color` by what stands before their last dot. The layers have no values yet.
std::vector<Layer> group_other_channels(const std::vector<std::string>& channels, const ExrColor& color);

}  // namespace ibl
