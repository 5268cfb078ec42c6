#pragma once

#include "prepare/geometry.hpp"

namespace ibl {

/// A shape that bounds a volume, with a point inside.
struct Enclosure {
    std::size_t shape = 0;
    const Material* material = nullptr;
};

/// A ray learns of a volume when it enters, so what starts inside one has to be told.
std::vector<Enclosure> volumes_around(const glm::dvec3& point, const Scene& scene, const Geometry& geometry,
                                      const MeshTrees& trees);

/// The index of refraction inside all of them.
double index_within(std::span<const Enclosure> volumes);

}  // namespace ibl
