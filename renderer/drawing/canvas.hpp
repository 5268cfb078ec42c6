#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "image/image.hpp"

// Drawing on pictures that explain something.
namespace ibl {

using Paint = glm::vec3;  ///< sRGB, from 0 to 255

namespace paints {
constexpr Paint black{0, 0, 0};
constexpr Paint white{255, 255, 255};
constexpr Paint magenta{255, 0, 255};  ///< for what is not finite
}  // namespace paints

/// Up to but without `to`, as far as the canvas reaches.
void fill(DisplayImage& canvas, glm::ivec2 from, glm::ivec2 to, const Paint& paint);

/// Lays `share` of the paint on one pixel of an opaque canvas, if that reaches so far.
void blend(DisplayImage& canvas, glm::ivec2 place, const Paint& paint, float share);

}  // namespace ibl
