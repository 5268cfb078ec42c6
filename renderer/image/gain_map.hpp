#pragma once

#include <optional>

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>

#include "image/gain_curve.hpp"

namespace ibl {

/// How much brighter than its JPEG a scene was, at each place.
struct GainMap {
    glm::ivec2 size{0};
    BulkVector<std::uint8_t> levels;  ///< four bytes a texel, turned as the picture is
    GainCurve curve;
    glm::dmat3 to_rec709{1};  ///< from the primaries that the gains are for
};

/// For a JPEG file that says that it has one. Nothing if its picture is the HDR one already or, with a warning, if the
/// gain map cannot be used.
std::optional<GainMap> read_gain_map(ImageSource& source);

/// In full, as for a screen with no limit.
void apply_gain_map(const GainMap& gain_map, Image& image);

}  // namespace ibl
