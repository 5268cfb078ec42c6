#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <glm/mat4x4.hpp>

#include "core/bulk_vector.hpp"
#include "core/color.hpp"

namespace ibl {

/// Channels beside colour and alpha, such as `variance.R`, `variance.G` and `variance.B`.
struct Layer {
    std::string name;                   ///< `variance`; for a channel with no dot in its name, that name
    std::vector<std::string> channels;  ///< full names, in the order R, G, B, A or X, Y, Z
    BulkVector<float> values;           ///< interleaved, a value for each channel and pixel
    bool needs_full_precision = false;  ///< never stored as half
};

/// Where an image lies in its whole picture, which it may not fill or may overhang: an EXR's data window, measured
/// from the corner of its display window.
struct Placement {
    int x = 0;  ///< of the image's top left pixel
    int y = 0;
    int whole_width = 0;
    int whole_height = 0;

    bool operator==(const Placement&) const = default;
};

/// Linear Rec. 709 pixels in reading order, the top left one first.
struct Image {
    int width = 0;
    int height = 0;
    BulkVector<float> rgb;    ///< three values a pixel, premultiplied by alpha
    BulkVector<float> alpha;  ///< empty if the image has none, which counts as 1
    std::vector<Layer> layers;
    std::map<std::string, std::string> attributes;  ///< the text attributes of an EXR header
    bool from_integers = false;                     ///< decoded from 8 or 16 bits for a screen: nothing is above white
    bool lacks_gain_map = false;                    ///< its file has one, which was not applied
    bool is_lossy = false;                          ///< decoded from a JPEG
    bool format_has_layers = false;                 ///< decoded from an EXR
    float white_level = 255;                        ///< with `from_integers`: the number that its file has for 1
    BulkVector<float> straight_rgb;                 ///< of a PNG or TIFF with alpha: `rgb` before alpha multiplied it
    std::shared_ptr<const Image> without_profile;   ///< as it would be if its file had no colour profile
    std::optional<Placement> placement;             ///< nothing if the pixels are the whole picture
    std::map<std::string, glm::mat4> matrices;      ///< the 4 x 4 attributes of an EXR header

    Placement place() const { return placement.value_or(Placement{0, 0, width, height}); }
    std::size_t pixel_count() const { return static_cast<std::size_t>(width) * static_cast<std::size_t>(height); }
    Color color(std::size_t pixel) const { return {rgb[3 * pixel], rgb[3 * pixel + 1], rgb[3 * pixel + 2]}; }
    float opacity(std::size_t pixel) const { return alpha.empty() ? 1.0F : alpha[pixel]; }

    const Image& ignoring_profile() const { return without_profile ? *without_profile : *this; }

    const Layer* find_layer(std::string_view name) const {
        for (const Layer& layer : layers) {
            if (layer.name == name) return &layer;
        }
        return nullptr;
    }
};

/// What to say where such an image is taken for light.
constexpr std::string_view gain_map_warning =
    "its gain map (Ultra HDR) is not applied, so the sun and lamps are far too dim; export it as EXR or Radiance";

/// Makes the pixels from `first` on transparent black.
inline void clear_pixels_from(std::size_t first, Image& image) {
    std::ranges::fill(std::span(image.rgb).subspan(3 * first), 0);
    std::ranges::fill(std::span(image.alpha).subspan(first), 0);
}

/// Pixels ready for a screen: 8-bit sRGB with straight alpha, four bytes each.
struct DisplayImage {
    int width = 0;
    int height = 0;
    BulkVector<std::uint8_t> rgba;
    BulkVector<std::uint16_t> deep_rgba;  ///< the same in 16 bits, if a PNG is to have those
    bool is_srgb = true;                  ///< or else it is for another display
};

}  // namespace ibl
