#include "image/primaries.hpp"

#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>

namespace ibl {
namespace {

glm::dvec3 chromaticity(double x, double y) { return {x, y, 1 - x - y}; }

glm::dvec3 white_xyz(const Primaries& p) { return chromaticity(p[6], p[7]) / static_cast<double>(p[7]); }

glm::dmat3 diagonal(const glm::dvec3& d) { return {d.x, 0, 0, 0, d.y, 0, 0, 0, d.z}; }

glm::dmat3 rgb_to_xyz(const Primaries& p) {
    const glm::dmat3 axes(chromaticity(p[0], p[1]), chromaticity(p[2], p[3]), chromaticity(p[4], p[5]));
    return axes * diagonal(glm::inverse(axes) * white_xyz(p));
}

/// The Bradford transform (Lam, 1985): scales three sharpened cone responses so that one white becomes the other.
glm::dmat3 adapt_white(const glm::dvec3& from, const glm::dvec3& to) {
    const glm::dmat3 cones =
        glm::transpose(glm::dmat3(0.8951, 0.2664, -0.1614, -0.7502, 1.7135, 0.0367, 0.0389, -0.0685, 1.0296));
    return glm::inverse(cones) * diagonal((cones * to) / (cones * from)) * cones;
}

glm::dmat3 adapted_to_rec709(const Primaries& primaries) {
    return xyz_to_rec709() * adapt_white(white_xyz(primaries), white_xyz(rec709_primaries)) * rgb_to_xyz(primaries);
}

}  // namespace

const std::pair<std::string_view, Primaries>& linear_space_of(ColorSpace space) {
    constexpr std::array<std::size_t, color_space_names.size()> places{0, 2, 1, 4, 3};
    return linear_spaces[places[static_cast<std::size_t>(space)]];
}

glm::dmat3 conversion_from_rec709(ColorSpace space) {
    return glm::inverse(adapted_to_rec709(linear_space_of(space).second));
}

bool are_alike(const Primaries& a, const Primaries& b) {
    return std::ranges::equal(a, b, [](float x, float y) { return std::abs(x - y) < 6e-4F; });
}

glm::dmat3 xyz_to_rec709() { return glm::inverse(rgb_to_xyz(rec709_primaries)); }

glm::dmat3 white_balancing(const Color& light) {
    const glm::dmat3 to_xyz = rgb_to_xyz(rec709_primaries);
    const glm::dvec3 xyz = to_xyz * glm::dvec3(light);
    return xyz_to_rec709() * adapt_white(xyz / xyz.y, white_xyz(rec709_primaries)) * to_xyz;
}

std::optional<glm::dmat3> conversion_to_rec709(const Primaries& primaries, const ImageSource& source) {
    // Photoshop and ImageMagick write zeros where they know none, and so many of Poly Haven's maps have them.
    if (primaries == Primaries{} || are_alike(primaries, rec709_primaries)) return std::nullopt;
    // The white of XYZ only scales its axes. It is not the white of the scene.
    if (are_alike(primaries, xyz_primaries)) return xyz_to_rec709();

    const glm::dmat3 matrix = adapted_to_rec709(primaries);
    // The determinant compares the volumes of the two gamuts. Degenerate primaries make it tiny, huge or NaN.
    const double volume = std::abs(glm::determinant(matrix));
    if (volume > 1e-3 && volume < 1e3) return matrix;
    source.warn("its primaries describe no colour space; they are taken to be Rec. 709");
    return std::nullopt;
}

}  // namespace ibl
