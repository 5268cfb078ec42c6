#pragma once

#include <limits>
#include <span>
#include <vector>

#include <glm/geometric.hpp>

#include "core/limits.hpp"
#include "scene/far_origin.hpp"

namespace ibl {

/// Keeps what rounding to floats takes from positions, until it is known whether they lie far from the origin.
class FinePositions {
public:
    /// For each position in turn.
    void add(const glm::dvec3& exact, const glm::vec3& rounded) {
        glm::vec3 remainder(0);
        for (int axis = 0; axis < 3; ++axis) {
            const volatile float kept = rounded[axis];  // GCC 12 drops a vector's round trip through float
            remainder[axis] = static_cast<float>(exact[axis] - kept);
        }
        if (remainder != glm::vec3(0)) {
            remainders_.resize(count_, glm::vec3(0));
            remainders_.push_back(remainder);
        }
        ++count_;
    }

    /// If rounding has coarsened the positions with the indices `used`, takes all of them anew from a point in their
    /// middle. Returns that point, or zero where they stay as they were.
    template <class Indices>
    glm::dvec3 recentre(std::span<glm::vec3> positions, const Indices& used) {
        std::vector<glm::vec3> remainders = std::move(remainders_);
        if (remainders.empty() || used.empty()) return glm::dvec3(0);
        glm::vec3 low(std::numeric_limits<float>::max());
        glm::vec3 high = -low;
        for (const auto index : used) {
            low = glm::min(low, positions[static_cast<std::size_t>(index)]);
            high = glm::max(high, positions[static_cast<std::size_t>(index)]);
        }
        const glm::dvec3 origin = far_origin(low, high);
        // What lies beyond the limit stays there, to be refused.
        if (origin == glm::dvec3(0) || !(glm::length(origin) <= limits::largest_length)) return glm::dvec3(0);
        remainders.resize(positions.size(), glm::vec3(0));
        for (std::size_t i = 0; i < positions.size(); ++i)
            positions[i] = glm::dvec3(positions[i]) - origin + glm::dvec3(remainders[i]);
        return origin;
    }

private:
    std::size_t count_ = 0;
    std::vector<glm::vec3> remainders_;  ///< up to the last that is not zero
};

}  // namespace ibl
