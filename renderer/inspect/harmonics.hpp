#pragma once

#include <array>
#include <numbers>
#include <span>
#include <vector>

#include <glm/vec3.hpp>

#include "device/device.hpp"

namespace ibl {

/// Radiance on the orthonormal real basis 1, y, z, x, xy, yz, 3z²-1, xz, x²-y², in scene axes.
using Harmonics = std::array<glm::dvec3, 9>;

/// The factor that makes a term of that basis orthonormal.
double harmonic_norm(std::size_t term);

/// Projects a map, a strip of rows at a time. Each texel is constant, and the basis is integrated over it exactly.
///
/// Every term of the basis is a function of latitude times one of longitude. So one matrix product sums each column
/// under the five functions of latitude, and no value of the basis is ever computed for a single texel.
class HarmonicProjection {
public:
    HarmonicProjection(int width, int height);

    /// `rgb` holds whole rows from `top` on, and is finite.
    void add_rows(Device& device, std::size_t top, std::span<const float> rgb);

    /// `first_azimuth` is that of the map's left edge, from +X towards +Z.
    Harmonics result(double first_azimuth = -std::numbers::pi) const;

private:
    std::size_t width_;
    std::size_t height_;
    std::vector<glm::dvec3> column_sums_;  ///< a row of `width_` for each function of latitude
};

}  // namespace ibl
