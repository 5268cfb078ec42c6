#pragma once

#include <optional>

#include <glm/vec2.hpp>

#include "image/xmp.hpp"

namespace ibl {

/// The part of the sphere that a picture covers, in the pixels that it had when it was tagged.
struct PanoramaCrop {
    glm::dvec2 sphere{0};
    glm::dvec2 corner{0};
    glm::dvec2 size{0};
};

/// By Google's Photo Sphere tags, `GPano`. Nothing if the picture covers all of the sphere or, with a warning, if its
/// tags cannot be true of it.
std::optional<PanoramaCrop> panorama_crop(const Xmp& xmp, const Image& picture, const ImageSource& source);

/// A map of 2:1 that is black round the picture.
Image place_on_sphere(const Image& picture, const PanoramaCrop& crop, const ImageSource& source);

}  // namespace ibl
