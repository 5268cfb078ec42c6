#pragma once

#include <vector>

#include "scene/scene.hpp"

namespace ibl::loader {

/// The convex hull of all a scene's objects but planes and giant spheres. The scene must outlive it.
class Outline {
public:
    explicit Outline(const Scene& scene);

    bool is_empty() const { return low_.x > high_.x; }
    const glm::dvec3& low() const { return low_; }
    glm::dvec3 center() const { return (low_ + high_) / 2.0; }
    double diagonal() const;

    /// The largest product of one of its points with `direction`.
    double reach(const glm::dvec3& direction) const;

private:
    void measure();
    double reach_of_mesh(std::uint32_t mesh, const glm::dvec3& direction) const;

    const Scene& scene_;
    std::vector<std::size_t> uses_;  ///< of each mesh
    double giant_radius_;
    glm::dvec3 low_{0};
    glm::dvec3 high_{0};
};

}  // namespace ibl::loader
