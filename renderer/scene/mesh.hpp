#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "core/bulk_vector.hpp"

namespace ibl {

class OuterPoints;

/// Triangles of one material, with glTF's conventions. Each attribute is empty or has a finite value for every
/// position.
struct Mesh {
    BulkVector<glm::vec3> positions;
    BulkVector<glm::uvec3> triangles;              ///< anticlockwise from outside, and none degenerate
    BulkVector<glm::vec3> normals;                 ///< without them, faces are flat
    BulkVector<glm::vec4> tangents;                ///< without them, normal maps follow the texture coordinates
    BulkVector<glm::vec4> colors;                  ///< linear, with alpha
    std::array<BulkVector<glm::vec2>, 2> uv_sets;  ///< (0, 0) is an image's top left corner

    mutable std::shared_ptr<const OuterPoints> outer_points;  ///< kept by `OuterPoints::of`
    /// Whether each triangle was cut from the same polygon as the one before. Those beyond its end were not.
    std::vector<bool> continues_polygon{};
    bool is_posed = false;  ///< the next frame will have another in its place
};

}  // namespace ibl
