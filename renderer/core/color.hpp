#pragma once

#include <cmath>

#include <glm/vec3.hpp>

namespace ibl {

/// Linear Rec. 709.
using Color = glm::vec3;

inline float luminance(const Color& color) { return 0.2126F * color.r + 0.7152F * color.g + 0.0722F * color.b; }

inline float srgb_to_linear(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
}

inline float linear_to_srgb(float linear) {
    return linear <= 0.0031308F ? linear * 12.92F : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

}  // namespace ibl
