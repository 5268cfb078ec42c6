#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/color.hpp"
#include "image/xmp.hpp"

namespace ibl {

/// What the levels of a gain map mean, for each channel.
struct GainCurve {
    Color least_stops{0};
    Color most_stops{0};
    Color gamma{1};
    Color base_offset{0};
    Color hdr_offset{0};
    bool is_apples = false;     ///< the levels are a share of the headroom, and not of its stops
    bool base_is_hdr = false;   ///< the gain map only serves to dim the picture
    bool in_base_space = true;  ///< or else the channels are those of the gain map's own colour profile

    /// The factor for a level from 0 to 1.
    float gain(int channel, float level) const;
};

/// What one of the images of a JPEG file says of itself.
struct JpegMetadata {
    Xmp xmp;
    std::string iso_gain_map;  ///< ISO 21496-1's block
    std::string exif;

    void add_segment(std::string_view segment);
};

/// Nothing if `image` is no gain map. Fails if it is one whose metadata cannot be used.
std::optional<GainCurve> gain_curve_of(const JpegMetadata& image, const JpegMetadata& base, const ImageSource& source);

}  // namespace ibl
