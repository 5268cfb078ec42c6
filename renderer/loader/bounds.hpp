#pragma once

#include <limits>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat4x4.hpp>

namespace ibl::loader {

/// A box along the axes, in doubles.
struct Bounds {
    glm::dvec3 low{std::numeric_limits<double>::max()};
    glm::dvec3 high{std::numeric_limits<double>::lowest()};

    void grow(const glm::dvec3& point) { grow(Bounds{point, point}); }
    void grow(const Bounds& other) { *this = {glm::min(low, other.low), glm::max(high, other.high)}; }

    glm::dvec3 center() const { return (low + high) / 2.0; }
    double diagonal() const { return glm::distance(low, high); }
    Bounds widened(double margin) const { return {low - margin, high + margin}; }

    bool holds(const Bounds& other) const {
        return glm::min(low, other.low) == low && glm::max(high, other.high) == high;
    }

    /// 0 if they overlap.
    double gap_to(const Bounds& other) const {
        return glm::length(glm::max(glm::max(other.low - high, low - other.high), 0.0));
    }

    Bounds moved_by(const glm::dmat4& transform) const {
        Bounds moved;
        for (int i = 0; i < 8; ++i)
            moved.grow(glm::dvec3(transform * glm::dvec4(glm::mix(low, high, glm::bvec3(i & 1, i & 2, i & 4)), 1)));
        return moved;
    }
};

}  // namespace ibl::loader
