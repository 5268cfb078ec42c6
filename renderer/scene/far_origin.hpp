#pragma once

#include <algorithm>

#include <glm/common.hpp>
#include <glm/vec3.hpp>

namespace ibl {

/// The middle of a box that lies so far out that floats would coarsen what is in it, or else zero. Survey coordinates
/// run into millions, where floats are half a metre apart even for a wide landscape.
inline glm::dvec3 far_origin(const glm::dvec3& low, const glm::dvec3& high) {
    const auto largest = [](const glm::dvec3& v) { return std::max({v.x, v.y, v.z}); };
    const glm::dvec3 middle = (low + high) / 2.0;
    const double distance = largest(glm::abs(middle));
    constexpr double least_of_a_survey = 65536;
    const double far_in_sizes = distance < least_of_a_survey ? 1024 : 4;
    return distance > far_in_sizes * largest(high - low) ? middle : glm::dvec3(0);
}

}  // namespace ibl
