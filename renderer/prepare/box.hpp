#pragma once

#include <limits>

#include <glm/common.hpp>
#include <glm/vec3.hpp>

namespace ibl {

/// Starts empty.
struct Box {
    glm::vec3 low{std::numeric_limits<float>::max()};
    glm::vec3 high{-std::numeric_limits<float>::max()};

    void grow(const Box& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }
    void grow(const glm::vec3& point) { grow(Box{point, point}); }
    glm::vec3 center() const { return (low + high) * 0.5F; }
    float half_area() const {
        const glm::vec3 size = high - low;
        return size.x * size.y + size.y * size.z + size.z * size.x;
    }
};

}  // namespace ibl
