#pragma once

#include <string>

#include "image/image.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// `auto`, or kelvins. Throws an InputError that names the option.
WhiteBalance white_balance_called(const std::string& text);

/// Notes the colour of all the light that falls on a picture's subject.
void record_light_color(const Color& light, Image& image);

/// The colour that is to look white. For `auto` that is the one that was recorded, or else the picture's mean.
Color white_of(const WhiteBalance& balance, const Image& image);

glm::dvec3 sum_of_light(const Image& image);

/// For a picture whose lights were mixed anew. What they light is as it was, so their colour changed as its sum did.
void follow_change_of_light(const glm::dvec3& sum_before, Image& image);

}  // namespace ibl
