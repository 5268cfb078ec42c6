#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <string>

#include "image/image.hpp"

namespace ibl {

/// A channel as it lights a scene: 0 if it is negative or not finite.
inline float as_light(float value) { return value >= 0 && value <= std::numeric_limits<float>::max() ? value : 0; }
inline Color as_light(const Color& color) { return {as_light(color.r), as_light(color.g), as_light(color.b)}; }

/// The texels of a map that `as_light` changes. One that is both negative and non-finite counts as the latter.
struct BadTexels {
    std::size_t negative = 0;
    std::size_t non_finite = 0;
    bool negatives_matter = false;  ///< to the light; the traces that lossy compression leaves do not

    std::size_t count() const { return negative + non_finite; }
    std::optional<std::string> warning() const;
};

/// What one pass over a map's texels finds. Those that are not finite have no part in the luminances.
struct MapSurvey {
    BadTexels bad;
    float darkest = std::numeric_limits<float>::infinity();
    float peak = -std::numeric_limits<float>::infinity();
    std::size_t peak_index = 0;  ///< a tie goes to the first
    double ambient = 0;          ///< the mean luminance over the sphere, which the poles' crowded texels do not sway
};

MapSurvey survey_map(const Image& map);

}  // namespace ibl
