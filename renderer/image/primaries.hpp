#pragma once

#include <array>
#include <optional>

#include <glm/mat3x3.hpp>

#include "image/image_source.hpp"

namespace ibl {

/// CIE x and y of red, green, blue and white, in the order that EXR and Radiance both use.
using Primaries = std::array<float, 8>;

constexpr Primaries rec709_primaries{0.64F, 0.33F, 0.30F, 0.60F, 0.15F, 0.06F, 0.3127F, 0.3290F};

/// How OpenEXR says that the channels are CIE X, Y and Z.
constexpr Primaries xyz_primaries{1, 0, 0, 1, 0, 0, 1.0F / 3, 1.0F / 3};

/// Whether they agree to three places.
bool are_alike(const Primaries& a, const Primaries& b);

glm::dmat3 xyz_to_rec709();

/// The matrix from a file's primaries to Rec. 709, which takes white to white unless they are XYZ. Nothing if they
/// are Rec. 709 already, or, with a warning, if they describe no colour space.
std::optional<glm::dmat3> conversion_to_rec709(const Primaries& primaries, const ImageSource& source);

}  // namespace ibl
