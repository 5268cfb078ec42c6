#pragma once

#include "device/device.hpp"
#include "image/image.hpp"
#include "post/ocio_view.hpp"
#include "scene/scene.hpp"

namespace ibl {

struct DisplaySettings {
    double stops = 0;
    Tonemap tonemap = Tonemap::neutral;
    bool over_black = false;           ///< for formats without alpha
    const Image* backplate = nullptr;  ///< a photograph of any size to lay the image over
    std::optional<Color> background;   ///< or else this, as a screen's linear light
    const OcioView* view = nullptr;    ///< in place of the curve
    ColorSpace working_space = ColorSpace::rec709;
    int bits = 8;
    std::optional<Color> white;  ///< the colour of light that is to look white
};

/// These throw an InputError that names the option.
Tonemap tonemap_called(const std::string& name);
void check_exposure(double stops);

/// A screen's linear light, from 0 to 1, as `to_display` has it.
Color tone_mapped(const Color& radiance, Tonemap tonemap);

/// Exposes, tone-maps and encodes an image for a screen, on the device.
DisplayImage to_display(Device& device, const Image& given, const DisplaySettings& settings);

}  // namespace ibl
