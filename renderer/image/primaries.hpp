#pragma once

#include <array>
#include <optional>

#include <glm/mat3x3.hpp>

#include "image/color_space.hpp"
#include "image/image_source.hpp"

namespace ibl {

/// CIE x and y of red, green, blue and white, in the order that EXR and Radiance both use.
using Primaries = std::array<float, 8>;

constexpr Primaries rec709_primaries{0.64F, 0.33F, 0.30F, 0.60F, 0.15F, 0.06F, 0.3127F, 0.3290F};

constexpr Primaries adobe_rgb_primaries{0.64F, 0.33F, 0.21F, 0.71F, 0.15F, 0.06F, 0.3127F, 0.329F};

/// How OpenEXR says that the channels are CIE X, Y and Z.
constexpr Primaries xyz_primaries{1, 0, 0, 1, 0, 0, 1.0F / 3, 1.0F / 3};

/// The linear spaces that the ASWF's Color Interop Forum names.
constexpr std::array<std::pair<std::string_view, Primaries>, 7> linear_spaces{{
    {"lin_rec709", rec709_primaries},
    {"lin_ap0", {0.7347F, 0.2653F, 0, 1, 0.0001F, -0.077F, 0.32168F, 0.33767F}},
    {"lin_ap1", {0.713F, 0.293F, 0.165F, 0.83F, 0.128F, 0.044F, 0.32168F, 0.33767F}},
    {"lin_p3d65", {0.68F, 0.32F, 0.265F, 0.69F, 0.15F, 0.06F, 0.3127F, 0.329F}},
    {"lin_rec2020", {0.708F, 0.292F, 0.17F, 0.797F, 0.131F, 0.046F, 0.3127F, 0.329F}},
    {"lin_adobergb", adobe_rgb_primaries},
    {"lin_ciexyzd65", xyz_primaries},
}};

/// Its entry among those.
const std::pair<std::string_view, Primaries>& linear_space_of(ColorSpace space);

glm::dmat3 conversion_from_rec709(ColorSpace space);

/// Whether they agree to three places.
bool are_alike(const Primaries& a, const Primaries& b);

glm::dmat3 xyz_to_rec709();

/// Within Rec. 709: takes `light` to a grey of the same luminance.
glm::dmat3 white_balancing(const Color& light);

/// The matrix from a file's primaries to Rec. 709, which takes white to white unless they are XYZ. Nothing if they
/// are Rec. 709 already, or, with a warning, if they describe no colour space.
std::optional<glm::dmat3> conversion_to_rec709(const Primaries& primaries, const ImageSource& source);

}  // namespace ibl
